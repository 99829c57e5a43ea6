//! Constructs of one language, other than JavaScript and TypeScript.

use abide_core::Language::*;

use super::shared::JS;
use super::{Form, calls, text, tree};
use crate::readers::offline::grammar::{Entry, entry};

#[rustfmt::skip]
pub(super) const OTHERS: &[Entry<&[Form]>] = &[
    entry("bare-except", "bare|naked except + clause handler exception catch", &["except:"], &[tree(&[Python], "except", r"{kind:'except_clause',regex:'^except\\s*:'}")]),
    entry("mutable-default", "mutable default + argument parameter value list dict as", &[], &[
        tree(&[Python], "=", "{any:[{kind:'default_parameter'},{kind:'typed_default_parameter'}],has:{field:'value',any:[{kind:'list'},{kind:'dictionary'},{kind:'set'}]}}"),
    ]),
    entry("global", "global keyword|statement", &["global"], &[tree(&[Python], "global", "{kind:'global_statement'}")]),
    entry("nonlocal", "nonlocal", &["nonlocal"], &[tree(&[Python], "nonlocal", "{kind:'nonlocal_statement'}")]),
    entry("assert", "assert statement", &["assert"], &[
        tree(&[Python], "assert", "{kind:'assert_statement'}"),
        tree(&[Java], "assert", "{kind:'assert_statement'}").if_named(),
        calls(&[C, Cpp], "assert").if_named(),
    ]),
    entry("lambda", "lambda", &["lambda"], &[tree(&[Python], "lambda", "{kind:'lambda'}")]),
    entry("assigned-lambda", "assign lambda + to name variable", &[], &[
        tree(&[Python], "lambda", "{kind:'assignment',all:[{has:{field:'left',kind:'identifier'}},{has:{field:'right',kind:'lambda'}}]}"),
    ]),
    entry("goroutine", "goroutine + start spawn launch with go", &[], &[tree(&[Go], "go", "{kind:'go_statement'}")]),
    entry("global-variable", "global variable", &[], &[
        tree(&[Ruby], "$", "{kind:'assignment',has:{field:'left',kind:'global_variable'}}").if_named(),
    ]),
    entry("rescue-modifier", "inline|modifier rescue + form", &[], &[tree(&[Ruby], "rescue", "{kind:'rescue_modifier'}")]),
    entry("walrus", "walrus + assignment", &[":="], &[tree(&[Python], ":=", "{kind:'named_expression'}")]),
    entry("old-string-format", "percent format + string style", &["%"], &[tree(&[Python], "%", "{kind:'binary_operator',all:[{has:{field:'left',kind:'string'}},{has:{field:'operator',regex:'%'}}]}")]),
    entry("missing-type-hint", "untyped function|parameter", &[], &[
        tree(&[Python], "", "{any:[{kind:'identifier'},{kind:'default_parameter'}],inside:{kind:'parameters'},not:{regex:'^(self|cls)$'}}"),
    ]),
    entry("init-function", "init function + package", &["init()", "func init()", "init"], &[
        tree(&[Go], "init", "{kind:'function_declaration',has:{field:'name',regex:'^init$'}}"),
    ]),
    entry("dot-import", "dot import", &["import ."], &[tree(&[Go], ".", "{kind:'import_spec',has:{kind:'dot'}}")]),
    entry("empty-interface", "empty interface", &["interface{}"], &[tree(&[Go], "interface", r"{kind:'interface_type',regex:'^interface\\s*\\{\\s*\\}$'}")]),
    entry("naked-return", "naked|bare return", &[], &[
        tree(&[Go], "return", "{kind:'return_statement',regex:'^return$',inside:{stopBy:{any:[{kind:'func_literal'},{kind:'function_declaration'},{kind:'method_declaration'}]},has:{field:'result',regex:'.'}}}"),
    ]),
    entry("named-result", "named return|result + value parameter", &[], &[
        tree(&[Go], "func", "{any:[{kind:'function_declaration'},{kind:'method_declaration'}],has:{field:'result',has:{kind:'parameter_declaration',has:{field:'name',regex:'.'}}}}"),
    ]),
    entry("unwrap", "unwrap", &[], &[calls(&[Rust], ".unwrap")]),
    entry("allow-attribute", "allow attribute", &["#[allow]", "#[allow(...)]", "#[allow(..)]", "#[allow()]", "#[allow(…)]"], &[text(&[Rust], r"#!?\[allow\(")]),
    entry("using-namespace", "", &["using namespace"], &[text(&[Cpp], r"\busing\s+namespace\b")]),
    entry("c-style-cast", "c_style cast; old style cast", &[], &[tree(&[Cpp], "(", r"{kind:'cast_expression',not:{regex:'^\\(void\\)'}}")]),
    entry("new", "new operator|keyword + raw naked", &["new"], &[tree(&[Cpp], "new", "{kind:'new_expression'}")]),
    entry("typedef", "typedef", &["typedef"], &[tree(&[Cpp, C], "typedef", "{kind:'type_definition'}")]),
    entry("auto", "", &["auto"], &[tree(&[Cpp], "auto", "{kind:'placeholder_type_specifier'}")]),
    entry("rtti", "rtti", &[], &[text(&[Cpp], r"\b(?:dynamic_cast|typeid)\b")]),
    entry("function-macro", "function like macro; macro argument|parameter + with preprocessor", &[], &[tree(&[C, Cpp], "define", "{kind:'preproc_function_def'}")]),
    entry("dynamic-allocation", "dynamic|heap allocation + memory", &[], &[calls(&[C], "malloc calloc realloc").if_named()]),
    entry("static-import", "static import", &["import static"], &[text(&[Java], r"\bimport\s+static\b")]),
    entry("field-injection", "field injection; autowired|inject field + constructor dependency with on", &[], &[
        tree(&[Java], "@Autowired @Inject", "{kind:'marker_annotation',regex:'^@(Autowired|Inject)$',inside:{kind:'modifiers',inside:{kind:'field_declaration'}}}"),
    ]),
    entry("synchronized", "", &["synchronized"], &[text(&[Java], r"\bsynchronized\b")]),
    entry("region", "region directive|block", &["#region"], &[text(&[CSharp], r"#region\b")]),
    entry("dynamic", "", &["dynamic"], &[text(&[CSharp], r"\bdynamic[\s>]+\w")]),
    entry("class-variable", "class variable", &["@@"], &[tree(&[Ruby], "@@", "{kind:'class_variable'}")]),
    entry("for-loop", "for loop + iterate", &["for"], &[tree(&[Ruby], "for", "{kind:'for'}").if_named(), tree(JS, "for", "{kind:'for_statement'}").if_named()]),
    entry("backticks", "backtick + for command substitution", &[], &[tree(&[Shell], "`", "{kind:'command_substitution',regex:'^`'}")]),
    entry("double-brackets", "double bracket + test conditional", &["[[ ]]", "[[", "[[ ... ]]"], &[tree(&[Shell], "[[", r"{kind:'test_command',regex:'^\\[\\['}")]),
    entry("single-brackets", "single bracket + test conditional", &["[ ]", "[", "[ ... ]"], &[tree(&[Shell], "[", r"{kind:'test_command',regex:'^\\[\\s'}")]),
    entry("none-equality", "", &["== None", "!= None"], &[text(&[Python], r"[=!]=\s*None\b")]),
    entry("broad-catch", "broad|generic|blanket except|catch|rescue + exception handler", &[], &[
        text(&[Python, Java, CSharp, Ruby], r"\bexcept\s*:|\b(?:except\s+|catch\s*\(\s*|rescue\s+)(?:BaseException|Exception|Throwable)\b"),
    ]),
    entry("multiple-inheritance", "multiple inheritance", &[], &[
        tree(&[Python], "class", "{kind:'argument_list',inside:{kind:'class_definition'},has:{nthChild:2,not:{kind:'keyword_argument'}}}"),
        tree(&[Cpp], ",", "{kind:'base_class_clause',regex:'^[^<]*,'}"),
    ]),
    entry("metaclass", "metaclass", &[], &[text(&[Python], r"\bmetaclass\s*=")]),
    entry("match-statement", "match statement; structural pattern matching", &["match"], &[tree(&[Python], "match", "{kind:'match_statement'}")]),
    entry("loop-else", "loop else + on for while", &["for...else", "for/else", "for ... else"], &[
        tree(&[Python], "else", "{kind:'else_clause',inside:{any:[{kind:'for_statement'},{kind:'while_statement'}]}}"),
    ]),
    entry("nested-comprehension", "nest comprehension + list", &[], &[
        tree(&[Python], "for", "{kind:'for_in_clause',any:[{follows:{kind:'for_in_clause',stopBy:'end'}},{inside:{inside:{kind:'list_comprehension'}}}]}"),
    ]),
    entry("f-string", "f string", &[], &[tree(&[Python], "{", "{kind:'string',has:{kind:'interpolation'}}")]),
    entry("line-continuation", "backslash continuation + line for", &[], &[text(&[Python], r"\\$")]),
    entry("blank-import", "blank import", &["import _"], &[tree(&[Go], "_", "{kind:'import_spec',has:{kind:'blank_identifier'}}")]),
    entry("package-variable", "package level variable|var + mutable", &[], &[
        tree(&[Go], "var", r"{kind:'var_declaration',inside:{kind:'source_file'},not:{regex:'^var\\s+(\\(\\s*)?(_\\s|[eE]rr)'}}"),
    ]),
    entry("macro-rules", "declarative macro", &["macro_rules!", "macro_rules"], &[tree(&[Rust], "macro_rules", "{kind:'macro_definition'}")]),
    entry("wildcard-arm", "wildcard|catch arm + match in", &["_ =>"], &[tree(&[Rust], "_", r"{kind:'match_arm',regex:'^_\\s*=>'}")]),
    entry("unscoped-enum", "unscoped|c_style enum", &[], &[tree(&[Cpp], "enum", r"{kind:'enum_specifier',has:{kind:'enumerator_list'},not:{regex:'^enum\\s+(class|struct)\\b'}}")]),
    entry("variable-length-array", "variable length array; vla", &[], &[
        tree(&[C, Cpp], "[", "{kind:'array_declarator',has:{field:'size',kind:'identifier',regex:'^[a-z]+$'}}"),
    ]),
    entry("operator-overloading", "overload operator", &[], &[tree(&[Cpp], "operator", "{kind:'operator_name',not:{regex:'^operator ?=$'}}")]),
    entry("anonymous-class", "anonymous class + inner", &[], &[tree(&[Java], "new", "{kind:'object_creation_expression',has:{kind:'class_body'}}")]),
    entry("finalizer", "finalizer + override", &["finalize()"], &[text(&[Java], r"\bvoid\s+finalize\s*\(")]),
    entry("null-return", "return null", &["return null"], &[text(&[JavaScript, TypeScript, Java, CSharp], r"\breturn\s+null\b")]),
    entry("hash-rocket", "hash rocket", &[], &[text(&[Ruby], r"(?:^|[\s{(,]):\w+\s*=>")]),
    entry("unless-else", "", &["unless/else", "unless...else", "unless ... else"], &[tree(&[Ruby], "else", "{kind:'else',inside:{kind:'unless'}}")]),
];
