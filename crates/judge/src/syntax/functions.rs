//! Functions, as the `size` check measures them.

use std::ops::Range;

use tree_sitter::Node;

use super::{parts_of, text_of};

/// A function or method that is defined in the file.
pub(crate) struct Function {
    pub name: Option<String>,
    pub range: Range<usize>,
    /// The parameter list, and how many it holds.
    pub parameters: Option<(Range<usize>, usize)>,
}

/// The function that the last of `nodes` defines, if it defines one.
pub(super) fn read(nodes: &[Node], kind: &str, source: &str) -> Option<Function> {
    let is_function = matches!(
        kind,
        "arrow_function"
            | "constructor_declaration"
            | "func_literal"
            | "function_declaration"
            | "function_definition"
            | "function_expression"
            | "function_item"
            | "generator_function"
            | "generator_function_declaration"
            | "local_function_statement"
            | "method"
            | "method_declaration"
            | "method_definition"
            | "singleton_method"
    );
    let [.., parent, node] = nodes else { return None };
    if !is_function || !node.is_named() {
        return None;
    }
    // In C the name and the parameters lie at the bottom of a chain of declarators.
    let inner = |node: &Node<'_>| node.kind() == "reference_declarator";
    let mut declarators = std::iter::successors(Some(*node), |node| {
        node.child_by_field_name("declarator").or_else(|| node.named_child(0).filter(|_| inner(node)))
    });
    let header = declarators.find(|node| node.child_by_field_name("parameters").is_some()).unwrap_or(*node);
    let name = (header.child_by_field_name("name").or_else(|| header.child_by_field_name("declarator")))
        .or_else(|| parent.child_by_field_name("name").filter(|_| parent.kind() == "variable_declarator"));
    Some(Function {
        name: name.map(|name| text_of(name, source).to_owned()),
        range: node.byte_range(),
        parameters: header.child_by_field_name("parameters").map(|list| (list.byte_range(), count(list, source))),
    })
}

fn count(list: Node, source: &str) -> usize {
    let weight = |(index, parameter): (usize, Node)| {
        let first_word = text_of(parameter, source).split([':', ' ']).next().unwrap_or_default();
        match parameter.kind() {
            "self_parameter" | "receiver_parameter" | "attribute_item" | "attribute_list" => 0,
            "keyword_separator" | "positional_separator" => 0,
            _ if index == 0 && (matches!(first_word, "self" | "cls") || text_of(parameter, source) == "void") => 0,
            "required_parameter" if first_word == "this" => 0,
            // Go lists several names before one type.
            "parameter_declaration" => parameter.children_by_field_name("name", &mut parameter.walk()).count().max(1),
            // C# leaves the type and the name of a `params` parameter loose in the list.
            "array_type" | "generic_name" => 0,
            _ => 1,
        }
    };
    parts_of(list).into_iter().enumerate().map(weight).sum()
}
