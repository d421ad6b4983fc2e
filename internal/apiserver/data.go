package apiserver

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *checker) configMap(configMap *corev1.ConfigMap) {
	size := 0
	for _, key := range sortedKeys(configMap.Data) {
		path := field.NewPath("data").Key(key)
		size += len(configMap.Data[key])
		c.matches(path, key, validation.IsConfigMapKey)
		if _, both := configMap.BinaryData[key]; both {
			c.add(field.Invalid(path, key, "duplicate of key present in binaryData"))
		}
	}
	for _, key := range sortedKeys(configMap.BinaryData) {
		size += len(configMap.BinaryData[key])
		c.matches(field.NewPath("binaryData").Key(key), key, validation.IsConfigMapKey)
	}
	c.dataSize(dataField(len(configMap.Data), "binaryData"), size)
}

func (c *checker) secret(secret *corev1.Secret) {
	data, size := secretData(secret), 0
	for _, key := range sortedKeys(data) {
		size += len(data[key])
		c.matches(secretKeyPath(secret, key), key, validation.IsConfigMapKey)
	}
	c.dataSize(dataField(len(secret.Data), "stringData"), size)

	has := func(key string) bool { _, found := data[key]; return found }
	need := func(key string, present bool) bool { return c.require(secretKeyPath(secret, key), present) }
	needJSON := func(key string) {
		var object map[string]json.RawMessage
		if !need(key, has(key)) {
			return
		}
		if json.Unmarshal(data[key], &object) != nil { // The decoder's own text could quote the secret.
			c.add(field.Invalid(secretKeyPath(secret, key), "<secret contents redacted>", "must be a JSON object"))
		}
	}
	switch secret.Type {
	case corev1.SecretTypeServiceAccountToken:
		c.require(field.NewPath("metadata", "annotations").Key(corev1.ServiceAccountNameKey), secret.Annotations[corev1.ServiceAccountNameKey] != "")
	case corev1.SecretTypeDockercfg:
		needJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		needJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		need(corev1.BasicAuthUsernameKey, has(corev1.BasicAuthUsernameKey) || has(corev1.BasicAuthPasswordKey))
	case corev1.SecretTypeSSHAuth:
		need(corev1.SSHAuthPrivateKey, len(data[corev1.SSHAuthPrivateKey]) > 0)
	case corev1.SecretTypeTLS:
		need(corev1.TLSCertKey, has(corev1.TLSCertKey))
		need(corev1.TLSPrivateKeyKey, has(corev1.TLSPrivateKeyKey))
	}
}

// dataSize applies the limit that ConfigMaps and Secrets share.
func (c *checker) dataSize(path *field.Path, size int) {
	if size > corev1.MaxSecretSize {
		c.add(field.TooLong(path, "", corev1.MaxSecretSize))
	}
}

// dataField blames data, unless all the content is in the object's other field.
func dataField(keysInData int, other string) *field.Path {
	if keysInData == 0 {
		return field.NewPath(other)
	}
	return field.NewPath("data")
}

// secretData is what the server stores: stringData written over data.
func secretData(secret *corev1.Secret) map[string][]byte {
	data := make(map[string][]byte, len(secret.Data)+len(secret.StringData))
	maps.Copy(data, secret.Data)
	for key, value := range secret.StringData {
		data[key] = []byte(value)
	}
	return data
}

func secretKeyPath(secret *corev1.Secret, key string) *field.Path {
	if _, found := secret.StringData[key]; found || len(secret.Data) == 0 && len(secret.StringData) > 0 {
		return field.NewPath("stringData").Key(key)
	}
	return field.NewPath("data").Key(key)
}
