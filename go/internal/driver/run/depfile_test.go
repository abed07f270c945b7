package run

import (
	"slices"
	"testing"
)

func TestPrerequisites(t *testing.T) {
	if got := Prerequisites("k.o: a\\ b.cu \\\r\n c.h\nc.h:\n"); !slices.Equal(got, []string{"a b.cu", "c.h"}) {
		t.Errorf("%q", got)
	}
}
