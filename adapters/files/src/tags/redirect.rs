//! Follows each redirect to the end of its chain.

use std::collections::HashMap;
use std::iter::successors;

use super::merge::Tree;
use super::{Redirect, name};
use crate::limits;
use crate::report::{FileError, Quoted, Warnings};

pub(super) fn collapse(
    listed: Vec<Redirect>,
    tree: &Tree,
    warnings: &mut Warnings,
) -> Result<Vec<Redirect>, FileError> {
    let mut links = Vec::<Redirect>::new();
    let mut by_old_name = HashMap::<String, usize>::new();
    for redirect in listed {
        let place = &redirect.place;
        // Old names outlive the mistakes that they were made to mend, so a bad one stops nothing.
        let (old, new) = match (name::tidy(&redirect.old, place), name::tidy(&redirect.new, place))
        {
            (Ok(Some(old)), Ok(Some(new))) => (old, new),
            (Err(error), _) | (_, Err(error)) => {
                warnings.push(place.warning(format!("the redirect is skipped: {}", error.cause)));
                continue;
            }
            _ => {
                warnings.push(place.warning("a redirect with an empty name is skipped"));
                continue;
            }
        };
        let skipped = |why: String| {
            place.warning(format!("the redirect of {} is skipped: {why}", Quoted(&old)))
        };
        if tree.find(&old).is_some() {
            warnings.push(skipped("it is still a tag".into()));
        } else if let Some(&first) = by_old_name.get(&old.to_ascii_lowercase()) {
            let first = &links[first];
            if !first.new.eq_ignore_ascii_case(&new) {
                warnings.push(skipped(format!(
                    "{} sends it to {}",
                    first.place,
                    Quoted(&first.new)
                )));
            }
        } else {
            place.within(links.len() + 1, limits::ROWS, "redirects")?;
            by_old_name.insert(old.to_ascii_lowercase(), links.len());
            links.push(Redirect { old, new, ..redirect });
        }
    }

    let next: Vec<_> =
        links.iter().map(|link| by_old_name.get(&link.new.to_ascii_lowercase()).copied()).collect();
    let mut collapsed = Vec::new();
    for (start, link) in links.iter().enumerate() {
        let old = Quoted(&link.old);
        let mut chain = successors(Some(start), |&hop| next[hop]).take(limits::REDIRECT_HOPS);
        let Some(last) = chain.find(|&hop| next[hop].is_none()) else {
            warnings.push(link.place.warning(format!(
                "the redirect of {old} is skipped: it runs in a circle, or past {} hops",
                limits::REDIRECT_HOPS
            )));
            continue;
        };
        let target = tree.find(&links[last].new);
        let new = target.unwrap_or(&links[last].new);
        if target.is_none() {
            let cause = format!("{old} redirects to {}, which is not listed", Quoted(new));
            warnings.push(link.place.warning(cause));
        }
        collapsed.push(Redirect { new: new.into(), resolved: target.is_some(), ..link.clone() });
    }
    Ok(collapsed)
}
