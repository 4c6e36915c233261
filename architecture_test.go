package mlreckon_test

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mlreckon/mlreckon/"

// layers returns the packages in each row of the table in docs/architecture.md.
func layers(t *testing.T) (rows [][]string) {
	t.Helper()
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| (`[^|]*`) \\|").FindAllStringSubmatch(table, -1) {
		rows = append(rows, strings.Split(strings.ReplaceAll(row[1], "`", ""), ", "))
	}
	return rows
}

// layerOf returns the row of a package, or else of the nearest folder that holds it, or -1.
func layerOf(rows [][]string, pkg string) int {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if row := slices.IndexFunc(rows, func(names []string) bool { return slices.Contains(names, pkg) }); row >= 0 {
			return row
		}
	}
	return -1
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestAPackageImportsOnlyThoseAboveIt(t *testing.T) {
	rows := layers(t)
	forbidden := map[string]string{"ingest": "predictor", "sim": "ingest", "train": "ingest"}
	for _, line := range goList(t, "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...") {
		imports := strings.Fields(line)
		pkg := strings.TrimPrefix(imports[0], module)
		row := layerOf(rows, pkg)
		if row < 0 {
			t.Errorf("%s is not in the table", pkg)
			continue
		}
		top, _, _ := strings.Cut(pkg, "/")
		for _, imported := range imports[1:] {
			imported, ours := strings.CutPrefix(imported, module)
			if importedTop, _, _ := strings.Cut(imported, "/"); ours && (layerOf(rows, imported) > row || forbidden[top] == importedTop) {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
}

func TestGamesEmbedFewDependencies(t *testing.T) {
	for pkg, allowed := range map[string][]string{
		"./predictor/wire": {module},
		"./predictor":      {module, "gonum.org/v1/gonum/", "golang.org/x/sys/"},
	} {
		for _, dependency := range goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", pkg) {
			if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(dependency, prefix) }) {
				t.Errorf("%s depends on %s", pkg, dependency)
			}
		}
	}
}
