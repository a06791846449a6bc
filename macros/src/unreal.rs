//! Unreal's and Lyra's names for our arguments, for the error that an unknown argument gets.

/// What to write in place of each. The first word is the argument, which not every macro takes.
const NAMES: &[(&str, &[&str])] = &[
    ("tags = […]", &["AbilityTags", "AssetTags"]),
    ("grants = […]", &["ActivationOwnedTags", "GrantedTags", "OwnedTags"]),
    ("requires = […]", &["ActivationRequiredTags", "ApplicationTagRequirements", "RequiredTags"]),
    ("blocked_by = […]", &["ActivationBlockedTags", "BlockedTags"]),
    ("blocks = […]", &["BlockAbilitiesWithTag", "BlockedAbilityTags"]),
    ("cancels = […]", &["CancelAbilitiesWithTag"]),
    ("source_requires = […]", &["SourceRequiredTags"]),
    ("source_blocked_by = […]", &["SourceBlockedTags"]),
    ("target_requires = […]", &["TargetRequiredTags"]),
    ("target_blocked_by = […]", &["TargetBlockedTags"]),
    ("triggers = […]", &["AbilityTriggers"]),
    ("input = …", &["InputTag", "InputID", "AbilityInputID"]),
    ("activation = Activation::…", &["ActivationPolicy"]),
    ("group = Group::…", &["ActivationGroup"]),
    ("cost = [spend(…)]", &["CostGameplayEffectClass", "CostGameplayEffect", "AdditionalCosts"]),
    ("cooldown = secs(…)", &["CooldownGameplayEffectClass", "CooldownGameplayEffect"]),
    ("shared_cooldowns = […]", &["CooldownTags"]),
    ("concurrent", &["InstancingPolicy", "InstancedPerExecution"]),
    ("retrigger", &["bRetriggerInstancedAbility"]),
    ("net = NetPolicy::…", &["NetExecutionPolicy"]),
    ("only_server_starts` or `only_server_cancels", &["NetSecurityPolicy"]),
    ("duration = secs(…)` or `infinite", &["DurationPolicy", "DurationMagnitude"]),
    ("hit_on_apply", &["bExecutePeriodicEffectOnApplication"]),
    ("resume = Resume::…", &["PeriodicInhibitionPolicy"]),
    ("execution", &["Executions", "CalculationClass"]),
    ("stacking = Stacking::…", &["StackingType", "StackLimitCount"]),
    ("abilities = […]", &["GrantedAbilities"]),
    ("cues = […]", &["GameplayCues"]),
    ("chance = …", &["ChanceToApplyToTarget", "ChanceToApply"]),
    ("condition = …", &["ApplicationRequirements"]),
    ("active_while = […]", &["OngoingTagRequirements"]),
    ("removed_by = […]", &["RemovalTagRequirements"]),
    ("immune_to = […]", &["GrantedApplicationImmunityTags", "ImmunityQueries"]),
    ("removes = […]", &["RemoveGameplayEffectsWithTags", "RemoveGameplayEffectQuery"]),
    ("on_apply = […]", &["ConditionalGameplayEffects"]),
    ("on_overflow = […]", &["OverflowEffects"]),
    ("on_expire = […]", &["RoutineExpirationEffectClasses"]),
    ("on_early_removal = […]", &["PrematureExpirationEffectClasses"]),
    ("default = …", &["BaseValue"]),
    ("min = …", &["MinValue"]),
    ("max = …", &["MaxValue"]),
    ("before = …", &["PreGameplayEffectExecute"]),
    ("after = …", &["PostGameplayEffectExecute"]),
];

/// What to write for Unreal's `name`, in snake case or its own, if that is among `known`.
pub(crate) fn counterpart(name: &str, known: &[&str]) -> Option<&'static str> {
    let name = name.replace('_', "");
    let is_meant = |theirs: &&str| {
        // A flag may be written without Unreal's `b`.
        name.eq_ignore_ascii_case(theirs)
            || name.eq_ignore_ascii_case(theirs.trim_start_matches('b'))
    };
    let &(ours, _) = NAMES.iter().find(|(_, theirs)| theirs.iter().any(is_meant))?;
    known.contains(&ours.split([' ', '`']).next()?).then_some(ours)
}
