package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/credentials"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// savedLogin looks where Podman does: in its own files, then in Docker's. The library's
// keychain alone reads only the first file that exists.
func savedLogin(ctx context.Context, repo name.Repository) (authn.Authenticator, error) {
	type result struct {
		login authn.Authenticator
		err   error
	}
	// A credential helper may wait for the user, and the library cannot interrupt it.
	done := make(chan result, 1)
	go func() {
		login, err := authn.NewMultiKeychain(append(podmanAuthFiles(), authn.DefaultKeychain)...).Resolve(repo)
		done <- result{login, err}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case r := <-done:
		if r.err != nil {
			// What a failed helper printed comes last, and may hold the secret.
			cause, _, _ := strings.Cut(r.err.Error(), ", out:")
			return nil, fmt.Errorf("cannot read the saved Docker or Podman login for %s: %s", loginHost(repo), cause)
		}
		return r.login, nil
	}
}

func podmanAuthFiles() []authn.Keychain {
	const file = "containers/auth.json"
	home, _ := os.UserHomeDir()
	return []authn.Keychain{
		podmanAuthFile(cmp.Or(os.Getenv("REGISTRY_AUTH_FILE"), below(os.Getenv("XDG_RUNTIME_DIR"), file))),
		podmanAuthFile(below(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), below(home, ".config")), file)),
	}
}

// below keeps an unset directory from meaning the working directory.
func below(dir, file string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, file)
}

// loginHost is the registry as people, and Podman's files, spell it.
func loginHost(target authn.Resource) string {
	if target.RegistryStr() == name.DefaultRegistry {
		return "docker.io"
	}
	return target.RegistryStr()
}

// podmanAuthFile is the path of an auth.json, in which a login may cover a single namespace.
type podmanAuthFile string

func (f podmanAuthFile) Resolve(target authn.Resource) (authn.Authenticator, error) {
	file, err := os.Open(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return authn.Anonymous, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := config.LoadFromReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}

	host := loginHost(target)
	key := host + strings.TrimPrefix(target.String(), target.RegistryStr())
	for key != host && saved.AuthConfigs[key].Username == "" {
		key = key[:strings.LastIndex(key, "/")]
	}
	login := saved.AuthConfigs[key]
	if helper := saved.CredentialHelpers[host]; helper != "" {
		if login, err = credentials.NewNativeStore(saved, helper).Get(host); err != nil {
			return nil, err
		}
	}
	if login.Username == "" && login.IdentityToken == "" {
		return authn.Anonymous, nil
	}
	return authn.FromConfig(authn.AuthConfig{
		Username: login.Username, Password: login.Password, IdentityToken: login.IdentityToken,
	}), nil
}
