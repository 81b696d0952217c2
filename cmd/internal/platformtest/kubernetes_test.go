package platformtest_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

var kubernetesProvider = plantest.Provider{Source: "hashicorp/kubernetes", Version: "3.1.0"}

const kubernetesToken = "test-token"

// kubernetes is a running API server, by its URL. It has no nodes and no controllers.
type kubernetes string

func startKubernetes(t *testing.T) kubernetes {
	t.Helper()
	etcd, apiServer := plantest.NeedProgram(t, "etcd"), plantest.NeedProgram(t, "kube-apiserver")
	dir := t.TempDir()
	store := "http://127.0.0.1:" + freePort(t)
	peer := "http://127.0.0.1:" + freePort(t)
	runServer(t, func() bool { return true }, etcd, "--data-dir", filepath.Join(dir, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)

	der := clitest.Must(x509.MarshalECPrivateKey(clitest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
	key := clitest.WriteFile(t, dir, "key", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
	port := freePort(t)
	server := kubernetes("https://127.0.0.1:" + port)
	ready := func() bool {
		status, _ := server.send(t, http.MethodGet, "/readyz", "")
		return status == http.StatusOK
	}
	runServer(t, ready, apiServer, "--etcd-servers", store, "--cert-dir", dir,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/24",
		"--token-auth-file", clitest.WriteFile(t, dir, "tokens", kubernetesToken+",test,test,system:masters\n"),
		"--service-account-key-file", key, "--service-account-signing-key-file", key,
		"--service-account-issuer", string(server))
	return server
}

func (k kubernetes) send(t *testing.T, method, path, body string) (status int, answer string) {
	t.Helper()
	request := clitest.Must(http.NewRequestWithContext(t.Context(), method, string(k)+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+kubernetesToken)
	request.Header.Set("Content-Type", "application/apply-patch+yaml")
	selfSigned := &tls.Config{InsecureSkipVerify: true}
	response, err := (&http.Transport{TLSClientConfig: selfSigned, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(clitest.Must(io.ReadAll(response.Body)))
}

func (k kubernetes) apply(t *testing.T, path, manifest string) {
	t.Helper()
	status, answer := k.send(t, http.MethodPatch, path+"?fieldManager=test&force=true", manifest)
	if status != http.StatusOK && status != http.StatusCreated {
		t.Fatalf("%s: %d %s", path, status, answer)
	}
}

// seed applies testdata/kubernetes/objects.txtar, and returns the import ids.
func (k kubernetes) seed(t *testing.T) map[string]string {
	t.Helper()
	ids := map[string]string{}
	archive := clitest.Must(txtar.ParseFile(clitest.RepositoryPath("testdata/kubernetes/objects.txtar")))
	for _, file := range archive.Files {
		address, at, _ := strings.Cut(file.Name, " ")
		k.apply(t, at, string(file.Data))
		ids[address] = path.Base(at)
		if strings.Contains(at, "/namespaces/shop/") {
			ids[address] = "shop/" + path.Base(at)
		}
	}
	return ids
}

func TestFillOnKubernetes(t *testing.T) {
	t.Parallel()
	plantest.Need(t, "tofu", kubernetesProvider)
	server := startKubernetes(t)
	c := fillCase{
		provider: kubernetesProvider,
		header:   requiring(kubernetesProvider),
		variables: map[string]string{
			"KUBE_HOST": string(server), "KUBE_TOKEN": kubernetesToken, "KUBE_INSECURE": "true",
		},
		ids: server.seed(t),
	}
	dir, result := c.fill(t)
	result.Want(t, 0, "kubernetes_deployment_v1.web: the provider may have misread")
	wantSecrets(t, dir, "seed-secret-password", "seed-secret-token")
	clitest.WantText(t, "imported.tf", clitest.ReadFile(t, dir, "imported.tf"),
		"namespace = kubernetes_namespace_v1.shop.metadata[0].name",
		"service_account_name = kubernetes_service_account_v1.web.metadata[0].name",
		"name = kubernetes_secret_v1.db.metadata[0].name", "namespace_selector {}")
	c.wantClean(t, dir)

	env := c.adopt(t, dir).Env
	clitest.Run(t, env, "drift", dir, "--ask-provider").Want(t, 0, "No drift")
	server.apply(t, "/api/v1/namespaces/shop/configmaps/web",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {mode: slow}}")
	clitest.Run(t, env, "drift", dir, "--ask-provider").Want(t, 2, `data["mode"]: "fast" -> "slow"`)
}
