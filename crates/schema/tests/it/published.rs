use std::fs;
use std::path::Path;

/// `UPDATE_SCHEMAS=1 cargo test -p abide-schema` writes them.
#[test]
fn the_published_schemas_are_current() {
    let (folder, published) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas"),
        abide_schema::published(),
    );
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        published
            .iter()
            .for_each(|(name, schema)| fs::write(folder.join(name), schema).unwrap());
    }
    for (name, schema) in &published {
        let stored = fs::read_to_string(folder.join(name))
            .unwrap_or_default()
            .replace("\r\n", "\n");
        assert!(
            stored == *schema,
            "schemas/{name} is stale; run: UPDATE_SCHEMAS=1 cargo test -p abide-schema"
        );
    }
    assert_eq!(
        fs::read_dir(folder).unwrap().count(),
        published.len(),
        "schemas/ holds a file that is not published"
    );
}
