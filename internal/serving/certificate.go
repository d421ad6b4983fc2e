package serving

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

// File is a file that a server opens.
type File struct {
	Path string
	// At is the text that shows it.
	At source.Place
	// guessedName is set where only the directory is known.
	guessedName bool
}

// IsInOLMDir reports whether a path is one of the two directories that OLM mounts, or lies below one.
func IsInOLMDir(file string) bool {
	file = path.Clean(file)
	return isWithin(file, install.APIServiceMount.Dir) || isWithin(file, install.WebhookMount.Dir)
}

func isWithin(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

type fileNames struct{ cert, key string }

// filesIn lists the two files of a directory. A program that is sent to OLM's own directory knows OLM's names.
func filesIn(dir string, at source.Place, names fileNames) []File {
	dir, usual := path.Clean(dir), install.WebhookMount
	if dir == install.APIServiceMount.Dir {
		usual = install.APIServiceMount
	}
	file := func(name, usualName string) File {
		return File{path.Join(dir, cmp.Or(name, usualName)), at, name == "" && dir != usual.Dir}
	}
	return []File{file(names.cert, usual.CertFile), file(names.key, usual.KeyFile)}
}

func observedServer(c install.Container) Server {
	settings, scripts := settingsOf(c)
	settings = slices.DeleteFunc(settings, func(s setting) bool { return s.nameHas("metrics") })
	if slices.ContainsFunc(settings, turnsWebhooksOff) || slices.ContainsFunc(scripts, mentionsOLMDir) {
		return Server{c, Explicit, nil} // A script may well copy the files to where they are missed.
	}
	names := namesIn(settings)
	if files := namedFiles(settings, names); len(files) > 0 {
		return Server{c, Explicit, files}
	}
	if names != (fileNames{}) && names.cert != install.WebhookMount.CertFile || slices.ContainsFunc(settings, namesSecret) {
		return Server{c, Explicit, nil}
	}
	for _, mount := range c.Written.VolumeMounts {
		if path.Clean(mount.MountPath) == install.WebhookMount.Dir {
			return Server{c, Mounted, filesIn(mount.MountPath, c.MountAt(mount).Field("mountPath"), fileNames{})}
		}
	}
	return Server{c, Default, filesIn(install.WebhookMount.Dir, c.At, fileNames{})}
}

func turnsWebhooksOff(s setting) bool {
	return s.nameEnds("enablewebhooks", "enablewebhook") && s.value == "false"
}

func mentionsOLMDir(script string) bool {
	return containsAny(script, install.APIServiceMount.Dir, install.WebhookMount.Dir)
}

// namesSecret tells a program that reads its certificate through the API.
func namesSecret(s setting) bool {
	return s.nameHas("secret") && s.nameHas("cert", "tls") && s.nameHas("webhook", "serving") && s.value != ""
}

func namesIn(settings []setting) (names fileNames) {
	for _, s := range settings {
		switch {
		case !looksLikeFile(s.value) || strings.Contains(s.value, "/") || s.nameHas("client", "cacert", "secret"):
		case s.nameEnds("keyname", "certkey", "keyfile", "keyfilename"):
			names.key = s.value
		case s.nameEnds("certname", "certfile", "certfilename"):
			names.cert = s.value
		}
	}
	return names
}

func looksLikeFile(value string) bool {
	return slices.Contains([]string{".crt", ".cert", ".key", ".pem"}, path.Ext(value))
}

// namedFiles prefers what lies in OLM's directories, under any name, to what a well-known flag puts elsewhere.
func namedFiles(settings []setting, names fileNames) []File {
	var inOLMDirs, elsewhere []File
	for _, s := range settings {
		if !path.IsAbs(s.value) || strings.ContainsAny(s.value, "$,:") {
			continue
		}
		switch value := path.Clean(s.value); {
		case value == install.APIServiceMount.Dir || value == install.WebhookMount.Dir:
			inOLMDirs = append(inOLMDirs, filesIn(value, s.at, names)...)
		case IsInOLMDir(value):
			inOLMDirs = append(inOLMDirs, File{Path: value, At: s.at})
		case !isCertificateSetting(s):
		case looksLikeFile(value) || s.nameEnds("file"):
			elsewhere = append(elsewhere, File{Path: value, At: s.at})
		default:
			elsewhere = append(elsewhere, filesIn(value, s.at, names)...)
		}
	}
	if len(inOLMDirs) == 0 {
		return elsewhere
	}
	return withoutFallback(inOLMDirs)
}

// isCertificateSetting knows few names, since many like them are for clients: SSL_CERT_DIR, --etcd-certfile.
func isCertificateSetting(s setting) bool {
	switch s.name {
	case "certdir", "certsdir", "tlsdir", "tlscertfile", "tlskeyfile", "tlsprivatekeyfile",
		"webcertfile", "webkeyfile", "operatorcertfile", "operatorkeyfile":
		return true
	}
	return s.nameHas("webhook") && !s.nameHas("client", "cacert") && s.nameEnds("certdir", "certsdir", "certpath", "certfile", "keyfile")
}

// withoutFallback drops the newer pair of files for a program that is also given the pair that every OLM mounts.
func withoutFallback(files []File) []File {
	isCert := func(m install.CertMount) func(File) bool {
		return func(f File) bool { return f.Path == path.Join(m.Dir, m.CertFile) }
	}
	isKey := func(m install.CertMount) func(File) bool {
		return func(f File) bool { return f.Path == path.Join(m.Dir, m.KeyFile) }
	}
	if slices.ContainsFunc(files, isCert(install.APIServiceMount)) && slices.ContainsFunc(files, isKey(install.APIServiceMount)) {
		return slices.DeleteFunc(slices.DeleteFunc(files, isCert(install.WebhookMount)), isKey(install.WebhookMount))
	}
	return files
}
