package run

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestPrerequisites(t *testing.T) {
	got := Prerequisites("k.o: a\\ b.cu \\\r\n c.h\nc.h:\n")
	fixture.Equal(t, "the prerequisites", got, []string{"a b.cu", "c.h"})
}
