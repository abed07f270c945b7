package link

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestTheJobsOfAHostLink(t *testing.T) {
	tools := enterEmptyDirectory(t)
	fixture.Run(t, "mkdir -p R/toolkit/cuda/lib static both")
	fixture.Compile(t, "main.o", "int main() {}")
	fixture.Compile(t, "k.o", fixture.RelocatableModule("k", "sm_80"))
	fixture.Compile(t, "linked.o", fixture.DeviceLink("k"))
	for _, command := range []string{
		"ar rcs static/libk.a k.o",
		"ar rcs both/libk.a k.o",
		"g++ -shared k.o linked.o -o both/libk.so",
		"ar rcs R/toolkit/cuda/lib/libcudadevrt.a",
	} {
		fixture.Run(t, command)
	}
	const start, runtime = "/bin/cc out.cudacc.tmp/device_link.o -o out ", " T/cuda/lib/libcudadevrt.a"
	for _, c := range []struct{ flags, linked, hostLink string }{
		{"main.o -lm", "", ""},
		{"main.o k.o linked.o", "", ""},
		{"-r k.o", "", ""},
		{"main.o -Lboth -Lstatic -lk", "", ""}, // The linker takes the shared library.
		{"main.o k.o", "k.o", start + "main.o k.o" + runtime},
		{"k.o -lcudart -lm", "k.o", start + "k.o" + runtime + " -lcudart -lm"},
		{"k.o -l:libcudart.so.12", "k.o", start + "k.o" + runtime + " -l:libcudart.so.12"},
		{"k.o x/libcudart_static.a", "k.o", start + "k.o" + runtime + " x/libcudart_static.a"},
		{"-lk -Lstatic -Lboth", "static/libk.a", start + "-lk -Lstatic -Lboth" + runtime},
		{"-Lboth -static -lk", "both/libk.a", start + "-Lboth -static -lk" + runtime},
		{"-Lboth -Wl,--push-state,-Bstatic,--pop-state -lk", "", ""},
		{"-Wl,-L,both,-dn,--library=k", "both/libk.a", start + "-Wl,-L,both,-dn,--library=k" + runtime},
		{"-Wl,--just-symbols,k.o", "", ""},
		{"-Lboth -l:libk.a", "both/libk.a", start + "-Lboth -l:libk.a" + runtime},
		{"static/libk.a static/libk.a", "static/libk.a", start + "static/libk.a static/libk.a" + runtime},
	} {
		jobs, err := Host(tools, requestOf(t, "-o out "+c.flags))
		var linked []string
		hostLink := ""
		for _, job := range jobs {
			hostLink = commandOf(job)
			for _, input := range job.Links {
				linked = append(linked, input)
			}
		}
		if err != nil {
			t.Errorf("%s: %v", c.flags, err)
		}
		fixture.Equal(t, "the device link's inputs for "+c.flags, linked, strings.Fields(c.linked))
		fixture.Equal(t, "the last job for "+c.flags, hostLink, c.hostLink)
	}
}
