//! The tags at the head of a game file.

/// A game's tags, such as `Event`, `South` and `Result`, in the order of writing.
///
/// They go by OGN's names, whatever the file's format. The rules and the start position belong to
/// the game, so `Variant` and `FEN` are not among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// The value of a tag.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Replaces the value in its place, or adds the tag at the end.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
    }

    /// Removes a tag and returns its value.
    pub fn take(&mut self, name: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|(known, _)| known == name)?).1)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value, unless it is missing or a placeholder.
    pub(crate) fn known(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !matches!(*value, "" | "?" | "*"))
    }
}
