package drift_test

import (
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t, "testdata") }
