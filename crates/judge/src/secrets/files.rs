//! The files that hold secrets.

const NAMES: &[&str] = &[
    ".boto",
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".secrets",
    ".terraformrc",
    ".vault-token",
    "_netrc",
];
const STARTS: &[&str] = &[
    ".env.",
    ".env-",
    ".env_",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
];
const EXTENSIONS: &[&str] = &[
    "env", "jks", "kdbx", "key", "keystore", "ovpn", "p12", "p8", "pem", "pfx", "ppk", "tfstate",
    "tfvars",
];
const FOLDERS: &[&str] = &[
    ".aws",
    ".azure",
    ".gnupg",
    ".kube",
    ".password-store",
    ".ssh",
];

/// A data file whose name ends so is a store of secrets. Source code of that name only handles them.
const STORES: &[&str] = &[
    "credentials",
    "kubeconfig",
    "secret",
    "secrets",
    "service-account",
    "service_account",
    "serviceaccountkey",
    "tfvars",
];
const DATA: &[&str] = &[
    "",
    "csv",
    "ini",
    "json",
    "properties",
    "toml",
    "txt",
    "xml",
    "yaml",
    "yml",
];

/// A copy with such an ending is as secret as its original.
const BACKUPS: &[&str] = &["~", ".backup", ".bak", ".old", ".orig", ".save"];

/// A file with such a word in its name only shows what goes into the real one.
const TEMPLATES: &[&str] = &["dist", "example", "sample", "schema", "template"];

/// Whether a file holds secrets by its name. Templates such as `.env.example` do not.
pub fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let original = BACKUPS.iter().find_map(|ending| path.strip_suffix(ending));
    let path = original.unwrap_or(&path);
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_template = |part: &str| TEMPLATES.contains(&part);
    if is_template(extension)
        || extension
            .strip_prefix("env")
            .is_some_and(|it| is_template(it.trim_start_matches(['-', '_'])))
    {
        return false;
    }
    let is_data = DATA.contains(&extension);
    let is_history = name.starts_with('.') && name.ends_with("_history");
    // A stage may follow, as in `secrets.prod.yaml`.
    let mut parts = stem.rsplit('.').take_while(|part| !is_template(part));
    let is_store = parts.any(|part| STORES.iter().any(|store| part.ends_with(store)))
        || stem.starts_with("client_secret_");
    NAMES.contains(&name)
        || STARTS.iter().any(|start| name.starts_with(start))
        || EXTENSIONS.contains(&extension)
        || is_history
        || path.ends_with(".docker/config.json")
        || (is_data && is_store)
        || folders
            .split('/')
            .any(|it| FOLDERS.contains(&it) || (is_data && it == "secrets"))
}

/// Whether `text` is that of a private key's file, whatever its name: alone, behind certificates, or in JSON.
pub fn is_private_key(text: &str) -> bool {
    let start = text.trim_start();
    (start.starts_with("-----BEGIN") && text.contains("PRIVATE KEY"))
        || (start.starts_with('{') && text.contains(r#""private_key": "-----BEGIN"#))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backup_or_a_stage_is_as_secret_and_a_template_is_not() {
        let secret = ".env~ .env-prod tls/server.key.bak terraform.tfstate.backup secrets.prod.yaml a.tfvars.json \
            client_secret_12.json credentials.csv";
        for path in secret.split(' ') {
            assert!(is_secret_file(path), "{path}");
        }
        let open = ".env.example .env-sample .env.example.bak secrets.schema.json secrets.test.ts client_secret_test.go a.ts.orig";
        for path in open.split(' ') {
            assert!(!is_secret_file(path), "{path}");
        }
    }
}
