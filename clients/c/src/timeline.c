#include "timeline.h"

uint64_t mlrc_timeline_reached(const struct timeline *line, mlrc_time at) {
    for (uint64_t rest = line->known; rest != 0; rest = without_lowest_bit(rest)) {
        int age = newest_age(rest);
        if (timeline_time(line, age) <= at) {
            return ~newer_than(age);
        }
    }
    return 0;
}

bool mlrc_timeline_paused(const struct timeline *line) {
    int before = newest_age(line->known & ~age_bit(0));
    return before < TICK_WINDOW && timeline_time(line, before) == timeline_time(line, 0);
}

bool mlrc_timeline_fits(const struct timeline *line, int ahead, mlrc_time at) {
    if (ahead > 0) {
        return line->known == 0 || timeline_time(line, 0) <= at;
    }
    int age = -ahead;
    int older = newest_age(line->known & ~newer_than(age));
    int newer = oldest_age(line->known & newer_than(age + 1));
    return (older == TICK_WINDOW || timeline_time(line, older) <= at) &&
           (newer < 0 || at <= timeline_time(line, newer));
}
