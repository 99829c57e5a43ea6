//! Constructs of JavaScript and TypeScript.

use abide_core::Language::*;

use super::shared::JS;
use super::{Form, calls, text, tree};
use crate::readers::offline::grammar::{Entry, entry};

#[rustfmt::skip]
pub(super) const WEB: &[Entry<&[Form]>] = &[
    entry("default-export", "default export", &["export default"], &[tree(JS, "default", r"{kind:'export_statement',regex:'^export\\s+default\\b'}")]),
    entry("export-star", "wildcard|star export + re", &["export *", "export * from", "export * from '...'"], &[tree(JS, "*", r"{kind:'export_statement',regex:'^export\\s+\\*'}")]),
    entry("namespace-import", "namespace import", &["import * as", "import * as x"], &[tree(JS, "*", "{kind:'namespace_import'}")]),
    entry("dynamic-import", "dynamic import + await", &["import()", "await import()", "import(...)", "await import(...)"], &[
        tree(JS, "import", "{kind:'call_expression',has:{field:'function',kind:'import'}}"),
    ]),
    entry("commonjs", "commonjs|cjs + module require import", &[], &[calls(JS, "require"), text(JS, r"\bmodule\.exports\b")]),
    entry("require", "", &["require", "require()", "require(...)"], &[calls(JS, "require")]),
    entry("non-null-assertion", "non null assertion|operator|assert; bang operator; null forgiving + postfix type", &["!", "!.", "x!", "foo!", "value!"], &[
        tree(&[TypeScript], "!", "{kind:'non_null_expression'}"),
        tree(&[CSharp], "!", "{kind:'postfix_unary_expression',regex:'!$'}"),
    ]),
    entry("as-any", "cast any + to as", &["as any"], &[tree(&[TypeScript], "any", r"{kind:'as_expression',regex:'\\bas\\s+any$'}")]),
    entry("type-assertion", "type assertion|cast + as with", &["as"], &[
        tree(&[TypeScript], "as", r"{kind:'as_expression',not:{regex:'\\bas\\s+const$'}}"),
        tree(&[Rust], "as", "{kind:'type_cast_expression'}").if_named(),
    ]),
    entry("loose-equality", "loose|double|abstract equality|equal + compare comparison check", &["==", "!="], &[
        tree(JS, "== !=", "{kind:'binary_expression',has:{field:'operator',regex:'^[=!]=$'}}"),
    ]),
    entry("namespace", "namespace", &["namespace"], &[tree(&[TypeScript], "namespace", "{kind:'internal_module'}")]),
    entry("interface", "interface + object shape type declaration", &["interface"], &[tree(&[TypeScript], "interface", "{kind:'interface_declaration'}")]),
    entry("interface-prefix", "interface prefix|start_with i + with name", &[], &[
        tree(&[TypeScript], "interface", "{kind:'interface_declaration',has:{field:'name',regex:'^I[A-Z][a-z]'}}"),
    ]),
    entry("function-keyword", "function keyword|declaration", &["function"], &[tree(JS, "function", "{kind:'function_declaration'}")]),
    entry("thrown-literal", "throw string|string_literal|literal", &[], &[
        tree(JS, "throw", "{kind:'throw_statement',has:{any:[{kind:'string'},{kind:'template_string'}]}}"),
    ]),
    entry("class", "class", &["class"], &[tree(JS, "class", "{kind:'class_declaration'}").if_named()]),
    entry("class-component", "class component|react_component + based function", &[], &[
        tree(JS, "Component", r"{kind:'class_heritage',regex:'^extends\\s+(React\\.)?(Pure)?Component\\b'}"),
    ]),
    entry("parameter-property", "parameter property + constructor", &[], &[tree(&[TypeScript], "", "{kind:'accessibility_modifier',inside:{kind:'required_parameter'}}")]),
    entry("decorator", "decorator", &[], &[tree(JS, "@", "{kind:'decorator'}").if_named()]),
    entry("accessor", "getter setter + and accessor", &[], &[tree(JS, "get set", r"{kind:'method_definition',regex:'^(static\\s+)?[gs]et\\s+\\w'}").if_named()]),
    entry("generator", "generator function", &["function*"], &[text(JS, r"\bfunction\s*\*")]),
    entry("let", "", &["let"], &[tree(JS, "let", r"{kind:'lexical_declaration',regex:'^let\\b'}")]),
    entry("for-in", "for in loop", &["for...in", "for..in", "for in", "for-in", "for ... in", "for…in"], &[
        tree(JS, "for", "{kind:'for_in_statement',has:{field:'operator',regex:'^in$'}}"),
    ]),
    entry("with-statement", "with statement", &["with"], &[tree(JS, "with", "{kind:'with_statement'}")]),
    entry("delete-operator", "delete operator", &["delete"], &[
        tree(JS, "delete", r"{kind:'unary_expression',regex:'^delete\\b'}").if_named(),
        tree(&[Cpp], "delete", "{kind:'delete_expression'}"),
    ]),
    entry("promise-chain", "promise|then chain + callback", &[], &[calls(JS, ".then")]),
    entry("inline-style", "inline style|css|styling + prop attribute", &["style={{}}", "style={{...}}", "style={{ ... }}", "style={...}", "style="], &[
        tree(JS, "style", "{kind:'jsx_attribute',regex:'^style='}"),
    ]),
    entry("dangerously-set-inner-html", "", &["dangerouslySetInnerHTML"], &[text(JS, r"\bdangerouslySetInnerHTML\b")]),
    entry("semicolons", "semicolon", &[], &[text(JS, ";$")]),
    entry("double-quotes", "double quote + string", &[], &[
        tree(JS, "", "{kind:'string',regex:'^\"[^\\']*$',not:{inside:{regex:'^[a-zA-Z:-]+=\"'}}}").if_named(),
    ]),
    entry("console", "console statement|call|method|output + log", &["console", "console.*"], &[calls(JS, "console.*")]),
    entry("top-level-await", "top_level await", &[], &[
        tree(JS, "await", "{kind:'await_expression',not:{inside:{stopBy:'end',any:[{kind:'function_declaration'},{kind:'function_expression'},{kind:'arrow_function'},{kind:'method_definition'},{kind:'generator_function_declaration'}]}}}"),
    ]),
    entry("extensionless-import", "extensionless import + relative", &[], &[
        tree(JS, "./", "{kind:'string',regex:'^.[.][.]?/(.*/)?[^./]+$',inside:{any:[{kind:'import_statement'},{kind:'export_statement'}],field:'source'}}"),
    ]),
    entry("side-effect-import", "side effect import", &[], &[tree(JS, "import", "{kind:'import_statement',not:{has:{kind:'import_clause'}}}")]),
    entry("angle-bracket-cast", "angle bracket cast|assertion + type", &[], &[tree(&[TypeScript], "<", "{kind:'type_assertion'}")]),
    entry("double-cast", "double cast|assertion + type", &[], &[text(&[TypeScript], r"\bas\s+(?:unknown|any)\s+as\b")]),
    entry("triple-slash", "triple slash + reference", &["/// <reference>", "/// <reference />"], &[tree(&[TypeScript], "///", r"{kind:'comment',regex:'^///\\s*<reference'}")]),
    entry("prop-spreading", "spread prop + jsx", &["{...props}"], &[tree(JS, "...", "{kind:'spread_element',inside:{kind:'jsx_expression'}}")]),
    entry("index-key", "index key + array as for prop list", &["key={index}", "key={i}"], &[text(JS, r"\bkey=\{(?:i|idx|index)\}")]),
    entry("optional-chaining", "optional_chaining", &["?."], &[text(JS, r"\?\.\D")]),
    entry("arrow-function", "arrow function", &[], &[tree(JS, "=>", "{kind:'arrow_function'}")]),
    entry("comma-operator", "comma operator", &[], &[tree(JS, ",", "{kind:'sequence_expression'}")]),
    entry("prototype-change", "extend|modify|patch|mutate prototype + monkey", &[], &[text(JS, r"\b[A-Z]\w*\.prototype\.\w+\s*=[^=]")]),
    entry("synchronous-io", "synchronous|sync fs|filesystem + io api", &["*Sync"], &[text(JS, r"\b(?:readFile|writeFile|appendFile|readdir|mkdir|stat|exists|unlink|rm|copyFile)Sync\(")]),
];
