use abide_schema::notebook::script;
use serde_json::json;

#[test]
fn only_python_stands_as_code() {
    let cells = json!([
        {"cell_type": "markdown", "source": ["Call\n", "print(1)"]},
        {"cell_type": "code", "source": "!ls\nprint(2)", "outputs": [{"text": "print(3)"}]},
        {"cell_type": "code", "source": ["%%bash\n", "eval x"]},
    ]);
    let notebook = |language: &str| {
        json!({"cells": cells, "metadata": {"kernelspec": {"language": language}}}).to_string()
    };
    assert_eq!(
        script(&notebook("python")).unwrap(),
        "# Call\n# print(1)\n\n# !ls\nprint(2)\n\n# %%bash\n# eval x\n\n"
    );
    assert_eq!(
        [script(&notebook("R")), script("{\"cells\": [")],
        [None, None]
    );
}
