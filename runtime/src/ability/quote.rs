//! Works out what a commit will take.

use smallvec::SmallVec;

use super::caster::CasterRef;
use super::cost::Bill;
use super::granted::Granted;
use crate::effect::Record;
use crate::event::MagnitudeError;
use crate::time::Length;

/// What a commit will take, worked out before anything changes.
#[derive(Default)]
pub(crate) struct Quote {
    pub(crate) bill: Bill,
    pub(super) cooldown: Option<Length>,
    pub(super) shared_cooldowns: SmallVec<[Length; 2]>,
}

impl<R: Record> CasterRef<'_, R> {
    pub(crate) fn quote(&self, grant: &Granted) -> Result<Quote, MagnitudeError> {
        let cx = || self.world.for_ability(self.body, grant.item, grant.level);
        let (def, now) = (grant.def, self.world.now_for(self.body));
        let mut quote = Quote { bill: Bill::new(def.cost, cx)?, ..Quote::default() };
        if let Some(cooldown) = &def.cooldown {
            quote.cooldown = Some(cooldown.length(cx, 1.0, now)?);
        }
        for shared in def.shared_cooldowns {
            quote.shared_cooldowns.push(shared.length.length(cx, 1.0, now)?);
        }
        Ok(quote)
    }

    /// The grant's declared `range`, if it has one that can be worked out.
    pub(crate) fn range(&self, grant: &Granted) -> Option<f32> {
        let cx = self.world.for_ability(self.body, grant.item, grant.level);
        cx.evaluate(grant.def.range.as_ref()?).ok()
    }
}
