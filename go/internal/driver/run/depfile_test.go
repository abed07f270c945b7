package run

import (
	"slices"
	"testing"
)

func TestPrerequisites(t *testing.T) {
	got := Prerequisites("k.o: a\\ b.cu \\\r\n c.h\nc.h:\n")
	if !slices.Equal(got, []string{"a b.cu", "c.h"}) {
		t.Errorf("%q", got)
	}
}
