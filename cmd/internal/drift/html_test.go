package drift

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// reader is a page that uses the report in a frame as a person would, and writes down what it sees.
const reader = `<!doctype html><pre id="seen"></pre><iframe src="/report" width="1100" height="800"></iframe><script>
document.querySelector("iframe").onload = ({target}) => {
  const page = target.contentDocument, find = (selector) => page.querySelector(selector), seen = [];
  const visible = () => [...page.querySelectorAll("article")].filter((node) => node.checkVisibility()).length;
  const note = (step) => seen.push(step + ": " + visible() + ", " + find("#shown").textContent);
  const enter = (selector, value) => {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event("input", {bubbles: true}));
  };
  const isDark = () => parseInt(target.contentWindow.getComputedStyle(page.body).backgroundColor.slice(4)) < 128;
  note("opened");
  const left = find("del").getBoundingClientRect(), right = find("ins").getBoundingClientRect();
  seen.push("side by side: " + (left.top === right.top && left.right < right.left));
  seen.push("bars: " + [...page.querySelectorAll("#chart span")].filter((bar) => bar.offsetWidth > 200).length);
  seen.push("as text: " + (find("h2").textContent.includes("<img src=x") && !find("img") && page.title !== "ran"));
  seen.push("too wide: " + (page.documentElement.scrollWidth > target.clientWidth));
  find("#more").click(); note("more");
  find("[value=changed]").click(); note("status");
  enter("#type", "x_a"); note("type");
  enter("#zone", "b.example"); note("zone");
  enter("#severity", "high"); note("severity");
  enter("#search", "HOST-9975."); note("search");
  seen.push("values: " + find("article.shown dd").textContent);
  const wasDark = isDark(); find("#theme").click(); seen.push("theme: " + (wasDark !== isDark()));
  document.getElementById("seen").textContent = seen.join("\n");
};
</script>`

func TestTheHTMLReportWorksInChromiumWith10000Findings(t *testing.T) {
	if testing.Short() {
		t.Skip("a real browser is ruled out by -short")
	}
	chromium := plantest.NeedProgram(t, "chromium")
	report, err := longReport(10_000).HTML()
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, reader)
		case "/report":
			fmt.Fprintf(w, "%s", report)
		case "/favicon.ico":
		default:
			t.Errorf("the report asked for %s", r.URL)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 { // it does not start as root with its sandbox
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	page, err := exec.CommandContext(ctx, chromium, append(args, server.URL)...).Output()
	seen := regexp.MustCompile(`(?s)<pre id="seen">(.*?)</pre>`).FindSubmatch(page)
	if err != nil || seen == nil {
		t.Fatalf("%v\n%s", err, page)
	}
	want := `opened: 200, Showing 200 of 10000
side by side: true
bars: 4
as text: true
too wide: false
more: 400, Showing 400 of 10000
status: 200, Showing 200 of 7500
type: 200, Showing 200 of 2500
zone: 200, Showing 200 of 1249
severity: 200, Showing 200 of 250
search: 1, Showing 1 of 1
values: host-9975.
theme: true`
	if string(seen[1]) != want {
		t.Errorf("the reader saw:\n%s\n\nwant:\n%s", seen[1], want)
	}
}
