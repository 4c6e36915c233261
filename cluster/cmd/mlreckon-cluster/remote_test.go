package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	df "google.golang.org/api/dataflow/v1b3"
	"google.golang.org/api/option"

	"github.com/mlreckon/mlreckon/cluster"
	"github.com/mlreckon/mlreckon/ingest/inventory"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/trace"
)

// walks returns a table of one avatar who walks a different circle in each match.
func walks(from, to int, matches ...int) string {
	var text strings.Builder
	text.WriteString("time,id,x,y,match\n")
	for _, match := range matches {
		for i := from; i < to; i++ {
			pos := trace.Toward(float64(i) / 10).Scale(float64(5 + match))
			fmt.Fprintf(&text, "%g,a,%.3f,%.3f,%d\n", float64(i)/10, pos.X, pos.Y, match)
		}
	}
	return text.String()
}

func TestWorldsAndPartsEqualOneMachine(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{"a.csv": walks(0, 80, 1, 2), "part-00000.csv": walks(0, 40, 3, 4), "part-00001.csv": walks(40, 80, 3, 4)} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	succeed(t, "features", dir, "--out", out)
	equal(t, ingested(t, inventory.Options{Paths: []string{dir}}), rows(t, filepath.Join(out, "*.parquet")))

	got, _ := succeed(t, "sim", "store://"+dir, "--predictor", "dr", "--json")
	equal(t, simulated(t, dir, app.Trial{Predictors: []string{"dr"}}, trace.Window{}), got)
	contains(t, got, `"files": 4`)

	got, _ = succeed(t, "sample", dir, "--out", out, "--samples", "200")
	contains(t, got, "240 of 320 samples")
}

func freePorts(t *testing.T, n int) (ports []string) {
	t.Helper()
	for range n {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close() //nolint:errcheck // held only so that the ports differ
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// startS3 starts SeaweedFS on loopback, points the commands at it, and returns a way to fill s3://bucket.
func startS3(t *testing.T) (put func(key, text string)) {
	t.Helper()
	weed, err := exec.LookPath("weed")
	if err != nil {
		t.Skip("needs SeaweedFS's weed on the PATH")
	}
	dir := t.TempDir()
	ports := freePorts(t, 8)
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-s3.port.iceberg=0", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=1s", "-master.volumeSizeLimitMB=16", "-volume.minFreeSpace=0",
	}
	for i, name := range strings.Fields("s3.port s3.port.grpc master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc") {
		args = append(args, "-"+name+"="+ports[i])
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://127.0.0.1:" + ports[0], "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(name, value) // the server takes its one user from these too
	}
	cmd := exec.CommandContext(t.Context(), weed, args...)
	cmd.Dir = dir
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // killed when the test's context ends

	settings, err := config.LoadDefaultConfig(t.Context())
	check(t, err)
	client := s3.NewFromConfig(settings)
	bucket := new("bucket")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) { // until it has started
		if _, err := client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: bucket}); err == nil || time.Now().After(deadline) {
			check(t, err)
			break
		}
	}
	return func(key, text string) {
		_, err := client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: &key, Body: strings.NewReader(text)})
		check(t, err)
	}
}

func TestStoresAreListedAlike(t *testing.T) {
	files := []string{"logs/a.csv", "logs/2024/b.csv", "logs/2024/05/01/c.txt", "logs/README.md", "logs/.hidden/d.csv", "logs-old/e.csv", "odd[1]/f.csv"}
	files = append(files, "keys/team=a%3Ab/g.csv", "keys/match#1.csv", "keys/100% a+b?.csv", "keys/day=1_$folder$")
	files = append(files, "lake/day=1/part-00000.csv", "lake/_delta_log/0.json")
	for name, fill := range map[string]func(*testing.T) string{
		"stand-in": func(t *testing.T) string {
			dir := t.TempDir()
			for i, file := range files {
				check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o777))
				check(t, os.WriteFile(filepath.Join(dir, file), []byte(walks(0, 40, i)), 0o666))
			}
			return "store://" + dir
		},
		"S3": func(t *testing.T) string {
			put := startS3(t)
			for i, file := range files {
				put(file, walks(0, 40, i))
			}
			return "s3://bucket"
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := fill(t)
			for pattern, want := range map[string]int{
				"logs": 3, "logs/**": 3, "logs/**/*.csv": 2, "logs/**.csv": 2, "logs/*.csv": 1, "logs/202?": 2, "logs/a.csv": 1, "odd[1]/": 1,
				"keys": 3, "keys/team=a%3Ab": 1,
			} {
				stdout, _ := succeed(t, "features", root+"/"+pattern, "--out", root+"/out%3A #1+", "--json")
				var table cluster.Table
				check(t, json.Unmarshal([]byte(stdout), &table))
				if table.Files != want {
					t.Errorf("%s gives %d files, want %d", pattern, table.Files, want)
				}
			}
			fail(t, "no file matches", "sim", root+"/log")
			fail(t, "is a Delta Lake table", "sim", root+"/lake")
			fail(t, "is a Delta Lake table", "sim", root+"/lake/day=1")
		})
	}
}

func TestWhatWorkersCannotReachIsRefusedBeforeAJobStarts(t *testing.T) {
	dir := matches(t, 1)
	fail(t, "give --scratch", "sim", dir, "--runner", "flink", "--endpoint", server(t, "prism"))
	if err := checkShared(cancellingDataflow, "", "gs://bucket/out", dir); err == nil {
		t.Error("Dataflow was given a local folder")
	}
	check(t, flag.Set("staging_location", "gs://bucket/staging"))
	scratch, err := chooseScratch(cancellingDataflow, "")
	check(t, err)
	equal(t, "gs://bucket/staging", scratch)
}

func TestAnInterruptCancelsTheDataflowJob(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusForbidden} {
		ctx, interrupt := context.WithCancel(t.Context())
		asked := make(chan string, 1)
		standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			interrupt()
			if r.Method == http.MethodPut {
				body, _ := io.ReadAll(r.Body)
				asked <- r.URL.Path + " " + string(body)
				w.WriteHeader(status)
			}
			fmt.Fprint(w, `{"currentState":"JOB_STATE_RUNNING"}`)
		}))
		t.Cleanup(standIn.Close)
		service, err := df.NewService(t.Context(), option.WithEndpoint(standIn.URL), option.WithHTTPClient(standIn.Client()), option.WithoutAuthentication())
		check(t, err)
		err = dataflowJob{service, "p", "r", "7"}.wait(ctx)
		contains(t, <-asked, `/projects/p/locations/r/jobs/7 {"requestedState":"JOB_STATE_CANCELLED"}`)
		equal(t, status != http.StatusOK, errors.As(err, new(stillRunningError)))
	}
}
