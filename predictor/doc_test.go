package predictor_test

import (
	"os/exec"
	"reflect"
	"regexp"
	"testing"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// These types are aliases, whose members "go doc" shows only if their comments list them.
func TestGoDocShowsEveryMember(t *testing.T) {
	for pkg, types := range map[string]map[string]reflect.Type{
		".": {
			"Observation": reflect.TypeFor[predictor.Observation](), "Field": reflect.TypeFor[predictor.Field](),
			"Class": reflect.TypeFor[predictor.Class](), "Stats": reflect.TypeFor[predictor.Stats](),
		},
		"./wire": {
			"Entity": reflect.TypeFor[wire.Entity](), "View": reflect.TypeFor[wire.View](), "Event": reflect.TypeFor[wire.Event](),
			"Class": reflect.TypeFor[wire.Class](), "Stats": reflect.TypeFor[wire.Stats](),
		},
	} {
		for name, of := range types {
			doc, err := exec.CommandContext(t.Context(), "go", "doc", pkg, name).Output()
			if err != nil {
				t.Fatal(err)
			}
			for _, member := range reflect.VisibleFields(of) {
				if listed := regexp.MustCompile(`(?m)^\s+(\w+, )?` + member.Name + `\b`); !member.Anonymous && !listed.Match(doc) {
					t.Errorf("the comment of %s in %s leaves out %s", name, pkg, member.Name)
				}
			}
		}
	}
}
