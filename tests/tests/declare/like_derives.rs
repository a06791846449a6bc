//! An ability's fields are read and written as serde's derives would do it.

use serde::Serialize;
use serde::de::DeserializeOwned;

mod declared {
    use prowess::prelude::*;

    #[ability(name = "LikeUnit")]
    pub struct Unit;

    #[ability(name = "LikeFields")]
    pub struct Fields {
        r#type: u8,
        pair: (u8, bool),
        maybe: Option<(u8,)>,
        #[field(default = 7)]
        spare: u32,
    }

    #[ability(name = "LikeOneField")]
    pub struct One {
        only: f32,
    }

    macro_rules! scripts {
        ($($ability:ident)*) => {$(
            #[script]
            impl Ability for $ability {
                async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                    Ok(())
                }
            }
        )*};
    }

    scripts!(Unit Fields One);
}

mod derived {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    pub struct Unit;

    #[derive(Serialize, Deserialize)]
    pub struct Fields {
        r#type: u8,
        pair: (u8, bool),
        #[serde(default)]
        maybe: Option<(u8,)>,
        #[serde(default = "seven")]
        spare: u32,
    }

    fn seven() -> u32 {
        7
    }

    #[derive(Serialize, Deserialize)]
    pub struct One {
        only: f32,
    }
}

/// What `text` is written as once it is read, in JSON and in postcard, or why it is refused.
fn reread<T: Serialize + DeserializeOwned>(text: &str) -> Result<(String, Vec<u8>), String> {
    let value: T = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let bytes = postcard::to_stdvec(&value).unwrap();
    Ok((serde_json::to_string(&postcard::from_bytes::<T>(&bytes).unwrap()).unwrap(), bytes))
}

#[test]
fn each_input_gives_the_value_or_the_error_that_a_derive_gives() {
    for text in [
        "null",
        "3",
        "[]",
        "[1]",
        "[1, [2, true]]",
        "[1, [2, true], [3], 4]",
        "[1, [2, true], [3], 4, 5]",
        "{}",
        r#"{"only": 0.5, "type": 1}"#,
        r#"{"type": 1, "pair": [2, true]}"#,
        r#"{"spare": 4, "maybe": [3], "other": [{}], "pair": [2, true], "type": 1}"#,
        r#"{"type": 1, "pair": [2, true], "type": 1}"#,
        r#"{"type": 256, "pair": [2, true], "only": "x"}"#,
        r#"{"type": 1, "pair": [2]}"#,
    ] {
        assert_eq!(reread::<declared::Unit>(text), reread::<derived::Unit>(text), "{text}");
        assert_eq!(reread::<declared::Fields>(text), reread::<derived::Fields>(text), "{text}");
        assert_eq!(reread::<declared::One>(text), reread::<derived::One>(text), "{text}");
    }
}
