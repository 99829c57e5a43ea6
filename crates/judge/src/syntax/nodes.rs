//! Small questions about nodes and their text.

use tree_sitter::Node;

pub(super) fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// The named children of `node`, without comments.
pub(super) fn parts_of(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !is_comment(*child))
        .collect()
}

/// The tokens of `node` in order, without comments.
pub(super) fn leaves_of(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut open, mut leaves) = (vec![node], Vec::new());
    while let Some(node) = open.pop() {
        match node.child_count() {
            // The parser makes up a missing token to get past a syntax error.
            _ if is_comment(node) || node.is_missing() => {}
            0 => leaves.push(node),
            _ => open.extend(node.children(&mut node.walk())),
        }
    }
    leaves.reverse();
    leaves
}

fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

/// Whether `c` can be part of an identifier.
pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
