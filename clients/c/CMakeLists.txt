# Add this folder with add_subdirectory, and link to mlreckon::client.
cmake_minimum_required(VERSION 3.15)
project(mlrc LANGUAGES C)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(mlrc STATIC ${sources})
add_library(mlreckon::client ALIAS mlrc)
target_include_directories(mlrc PUBLIC include)
target_compile_features(mlrc PUBLIC c_std_99)
# An engine's plugin is a shared library, which should not export these names.
set_target_properties(mlrc PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
if(UNIX)
  target_link_libraries(mlrc PRIVATE m)
endif()
