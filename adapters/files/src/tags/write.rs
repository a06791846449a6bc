//! Writes tags as Unreal's `.ini`.

/// Builds the text of a `DefaultGameplayTags.ini` from tags of any origin.
#[derive(Clone, Debug, Default)]
pub struct IniWriter {
    redirects: String,
    tags: String,
    restricted: String,
}

impl IniWriter {
    /// Adds a tag.
    pub fn tag(&mut self, name: &str, comment: &str) {
        let (name, comment) = (quote(name), quote(comment));
        self.tags += &format!("+GameplayTagList=(Tag={name},DevComment={comment})\n");
    }

    pub(super) fn restricted_tag(&mut self, name: &str, comment: &str, allows_children: bool) {
        let (name, comment) = (quote(name), quote(comment));
        let allows = if allows_children { "True" } else { "False" };
        self.restricted += &format!(
            "RestrictedGameplayTagList=\
             (bAllowNonRestrictedChildren={allows},Tag={name},DevComment={comment})\n"
        );
    }

    /// Adds a redirect.
    pub fn redirect(&mut self, old: &str, new: &str) {
        let (old, new) = (quote(old), quote(new));
        self.redirects += &format!("+GameplayTagRedirects=(OldTagName={old},NewTagName={new})\n");
    }

    /// The text of the file.
    pub fn finish(self) -> String {
        let Self { redirects, tags, restricted } = self;
        let mut ini = format!(
            "[/Script/GameplayTags.GameplayTagsSettings]\nImportTagsFromConfig=True\n{redirects}{tags}"
        );
        if !restricted.is_empty() {
            ini += &format!("\n[/Script/GameplayTags.RestrictedGameplayTagsList]\n{restricted}");
        }
        ini
    }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '\\' | '"' | '\'' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            '\0' => quoted += "\\u0000",
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
