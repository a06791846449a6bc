//! Traits that word the error when an ability lacks one of its two macros.

use crate::id::{AbilityRef, Declared, Names, Saveable};

/// `#[ability]` implements it. As the only supertrait of `Ability`, it fails once, not five times.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared as an ability",
    label = "this has no `#[ability]`",
    note = "put `#[ability]` on `struct {Self}`"
)]
pub trait DeclaredAbility: Saveable + Declared + Names<AbilityRef> {}

/// What `Ability::activate` must return. `#[script]` removes that method, so this bound fails only
/// when the attribute is missing.
#[diagnostic::on_unimplemented(
    message = "`activate` needs `#[script]`",
    label = "this is not yet a script",
    note = "put `#[script]` above `impl Ability for …`, and keep each `.await`"
)]
pub trait Scripted {}

/// The one type that is [`Scripted`].
pub(crate) struct NoActivate;

#[diagnostic::do_not_recommend]
impl Scripted for NoActivate {}
