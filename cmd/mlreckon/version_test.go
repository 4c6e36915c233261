package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionComesFromTheBuild(t *testing.T) {
	commit := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}}
	for want, info := range map[string]debug.BuildInfo{
		"v1.2.3":       {Main: debug.Module{Version: "v1.2.3"}, Settings: commit},
		"0123456789ab": {Main: debug.Module{Version: "(devel)"}, Settings: commit},
		"dev":          {},
	} {
		if got := buildVersion(&info, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
