//! A glob clash shows only when the name is used, so this uses every name.

/// Names each item twice over: where it must be exported, and among the globs.
macro_rules! unambiguous {
    ($($name:ident)*) => {
        #[expect(unused_imports, reason = "importing a name is what proves it unambiguous")]
        mod globs {
            use bevy::prelude::*;
            use bevy_prowess::prelude::*;
            use prowess::prelude::*;
            $(use $name as _;)*
        }
    };
}
