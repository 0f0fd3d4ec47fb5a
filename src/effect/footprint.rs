//! What each effect, test and ending reads and writes.
//!
//! Exact odds forget whatever no rule will read, so a footprint may list too much but never too little.
//! [`Aspect::Anything`] is always a safe answer: with it in play, exact odds forget nothing.

use super::{
    Bleeding, Change, Cue, Deed, Edge, Effect, Ending, Guard, PartRef, PartState, RollChange, SideRule, Span, Test,
    Trigger, When,
};
use crate::dice::Dice;
use crate::names::{Name, split_owner};

/// Something about a creature or a blow that a rule can read or change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aspect<'a> {
    /// A fact, stat, setting or named value, without its `victim.` or `attacker.`.
    Name(&'a str),
    /// Hit points and death. To write it is to take hit points away, now or later, or to kill.
    Life,
    /// Whether a creature is down.
    Down,
    Condition(&'a str),
    /// The bonuses and penalties to this kind of roll.
    Modifier(&'a str),
    /// How likely a check is to pass.
    Check(&'a str),
    /// Immunity, resistance and vulnerability.
    Defences,
    /// Whether its hit points alone put it down.
    Felled,
    /// Whether its turn is under way.
    Turn,
    /// Rules that run between blows, as triggers and repeated saves do. They may read whatever a blow does.
    Triggers,
    /// More of its past than what it has lost: the order and number of its effects, its death saves, and hit points
    /// that come back, are temporary, or stop at a floor.
    History,
    /// The state of a part, on either side.
    Part(&'a str),
    /// The state of whichever part was hit.
    AnyPart,
    /// The side that the blow lands on, and the part.
    Side,
    Site,
    /// When a wound heals.
    Healing,
    /// When the rest that a wound calls for is over.
    Rest,
    /// Something about the attacker, and not the victim.
    Attacker,
    /// The dice. To read them is to roll.
    Dice,
    /// None of the above describes it.
    Anything,
}

pub(crate) const HP: Aspect<'static> = Aspect::Name("hp");
pub(crate) const MAX_HP: Aspect<'static> = Aspect::Name("max_hp");

#[derive(Debug, Default)]
pub(crate) struct Footprint<'a> {
    pub reads: Vec<Aspect<'a>>,
    pub writes: Vec<Aspect<'a>>,
    /// It is skipped if this part is already gone.
    pub needs_part: Option<Aspect<'a>>,
    pub rolls: Option<TableRef<'a>>,
    /// It lowers hit points to a figure, so what it takes depends on how many there were.
    pub caps_hp: bool,
    /// It may leave an amount to be rolled as time passes.
    pub keeps_amount: bool,
    /// What it leaves on a creature.
    pub leaves: Vec<Ailment<'a>>,
}

/// A lasting effect, as far as its usual end goes. See `Pack::usual_endings`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ailment<'a> {
    /// With its grade, if it has one.
    Bleed(Option<&'a Name>),
    Condition(&'a Name),
    LostPart,
    Other,
}

/// How a rule points at a table.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TableRef<'a> {
    Id(&'a Name),
    /// The one that this fact names.
    InFact(&'a Name),
}

/// What brings an ending about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause<'a> {
    /// This much time.
    Time(&'a Span),
    /// Something that may happen at any moment of a fight.
    Fight,
    /// The healing of its wound.
    Healing,
    /// Something that the GM has to do, such as a treatment.
    Action,
}

impl Effect {
    /// Its footprint, apart from its guard and the effects nested in it.
    pub(crate) fn footprint(&self) -> Footprint<'_> {
        let Self { deed, until, after, guard: _, roll: _, target: _, then: _, otherwise: _ } = self;
        let own = deed.footprint().reading_endings(until.iter().flatten().chain(after));
        // A change to a stat that starts later is rolled then.
        Footprint { keeps_amount: own.keeps_amount || !after.is_empty(), ..own }
    }
}

impl Deed {
    fn footprint(&self) -> Footprint<'_> {
        let none = Footprint::default();
        match self {
            Self::Group | Self::Note(_) => none,
            Self::Damage { dice, times: _, damage_type: _ } => none.reading_dice([dice]).writing([Aspect::Life]),
            Self::HpTo(dice) => Footprint { caps_hp: true, ..none }.reading_dice([dice]).writing([Aspect::Life]),
            Self::Regain(dice) => none.reading_dice([dice]).reading([HP, Aspect::History]).writing([Aspect::Life]),
            Self::TempHp(dice) => {
                none.reading_dice([dice]).reading([Aspect::History]).writing([Aspect::Life, Aspect::Name("temp_hp")])
            }
            Self::Multiply { drains, times: _, dice_only: _ } => {
                let drained = drains.as_deref().map(Aspect::Name);
                none.reading(drained).writing(drained).writing([Aspect::Life])
            }
            Self::IgnoreArmor | Self::Weapon(_) | Self::Die => none.writing([Aspect::Life]),
            Self::Bleed(Bleeding::Graded(grade)) => none.writing([Aspect::Life]).leaving([Ailment::Bleed(Some(grade))]),
            Self::Bleed(Bleeding::Plain { amount, every, roll_once }) => Footprint { keeps_amount: !roll_once, ..none }
                .reading_dice([amount])
                .reading_span(every)
                .writing([Aspect::Life])
                .leaving([Ailment::Bleed(None)]),
            Self::Stat { stat, change } => (none.reading_dice(change.amount()))
                .reading((Aspect::Name(stat) == MAX_HP).then_some(Aspect::History))
                .writing([Aspect::Name(stat)])
                .leaving([Ailment::Other]),
            Self::Modifier { by, to } => none.reading_dice([by]).modifying(to),
            Self::RollChange { by: RollChange::Dice(by), to } => none.reading_dice([by]).modifying(to),
            Self::RollChange { by: RollChange::Advantage | RollChange::Disadvantage | RollChange::Fails, to } => {
                none.modifying(to)
            }
            Self::Condition { names, levels } => (none.reading_dice(levels))
                .writing(names.iter().map(|name| Aspect::Condition(name)))
                .leaving(names.iter().map(Ailment::Condition)),
            Self::EndConditions(names) => {
                none.reading([Aspect::History]).writing(names.iter().map(|name| Aspect::Condition(name)))
            }
            Self::Save(save) => none.reading([Aspect::Check(&save.check)]).reading_dice([&save.dc]),
            Self::Trigger(trigger) => trigger.footprint().leaving([Ailment::Other]),
            // A wound that costs a part heals when the part comes back.
            Self::Part { part, state, count } => (none.needing(part).reading_dice(count))
                .writing([part.aspect()])
                .writing(state.is_lost().then_some(Aspect::Healing))
                .leaving([Ailment::of_part(*state)]),
            Self::Item { item, from, state: _ } => {
                from.iter().fold(none, Footprint::needing).writing([Aspect::Name(item)])
            }
            Self::Lodged { unskilled, blocks_healing, item: _, check: _ } => {
                none.reading_dice([unskilled]).writing(blocks_healing.then_some(Aspect::Healing))
            }
            Self::SetFlag { fact, to: _ } => none.writing([Aspect::Name(fact)]),
            Self::Site(_) => none.writing([Aspect::Site, Aspect::Side]),
            Self::Side(SideRule::Rolled { dice, left_up_to: _ }) => none.reading_dice([dice]).writing([Aspect::Side]),
            Self::Side(SideRule::Fixed(_) | SideRule::Primary | SideRule::Secondary | SideRule::Other) => {
                none.writing([Aspect::Side])
            }
            Self::Heals(mending) => none.reading_endings(&mending.until).writing([Aspect::Healing]),
            Self::Break { level: _, assumed: _ } => none.writing([Aspect::Healing, Aspect::Rest]),
            Self::Table(id) => Footprint { rolls: Some(TableRef::Id(id)), ..none },
            Self::SelfInflicted { table, dealing } => Footprint { rolls: Some(TableRef::InFact(table)), ..none }
                .reading_names([table].into_iter().chain(dealing))
                .writing([Aspect::Life]),
        }
    }

    /// Whether it severs or destroys a part.
    pub(crate) fn is_loss(&self) -> bool {
        matches!(self, Self::Part { state, .. } if state.is_lost())
    }
}

impl Trigger {
    /// Its footprint, apart from its effects.
    pub(crate) fn footprint(&self) -> Footprint<'_> {
        let own = Footprint::default().reading([Aspect::Triggers]);
        match &self.when {
            When::Each(cue) => own.reading(cue.watches()),
            When::Every(span) => own.reading_span(span),
            When::Started | When::Accepted => own,
        }
    }
}

impl Test {
    pub(crate) fn footprint(&self) -> Footprint<'_> {
        let none = Footprint::default();
        match self {
            // A pack may have a fact of its own by either name.
            Self::Is(name, _) if &**name == "side" => none.reading([Aspect::Side]).reading_names([name]),
            Self::Is(name, _) if &**name == "site" => none.reading([Aspect::Site]).reading_names([name]),
            Self::Holds(name) | Self::Has(name) | Self::Is(name, _) => none.reading_names([name]),
            Self::Compare(left, _, right) => none.reading_dice([left, right]),
            Self::CanUse(part) => none.reading([part.aspect()]),
            Self::Immune(_) => none.reading([Aspect::Defences]),
        }
    }
}

impl Ending {
    fn footprint(&self) -> Footprint<'_> {
        let none = Footprint::default();
        match self {
            Self::After(span) | Self::Cure { within: Some(span), cure: _ } => none.reading_span(span),
            Self::Attacks(count) | Self::LongRests(count) => none.reading_dice([count]),
            Self::Save { check, dc, edge } => (none.reading_dice([dc]))
                .reading([Aspect::Check(check), Aspect::Triggers])
                .reading((*edge == Edge::End).then_some(Aspect::Turn)),
            Self::NextTurn { .. }
            | Self::ThisRound
            | Self::NextRound
            | Self::Cure { within: None, cure: _ }
            | Self::Aid(_) => none,
            Self::When(cues) => none.reading(cues.iter().filter_map(|cue| cue.watches())),
        }
    }

    pub(crate) fn cause(&self) -> Cause<'_> {
        match self {
            Self::After(span) => Cause::Time(span),
            // The number of attacks may come out as none.
            Self::ThisRound
            | Self::NextRound
            | Self::Attacks(_)
            | Self::LongRests(_)
            | Self::NextTurn { .. }
            | Self::Save { .. } => Cause::Fight,
            Self::Cure { .. } | Self::Aid(_) => Cause::Action,
            Self::When(cues) if cues.iter().any(|cue| cue.watches().is_none()) => Cause::Action,
            Self::When(cues) if cues.iter().any(|cue| cue.watches() == Some(Aspect::Healing)) => Cause::Healing,
            Self::When(_) => Cause::Fight,
        }
    }
}

impl Cue {
    /// What it reads, or none if it waits for the GM to act.
    pub(crate) fn watches(self) -> Option<Aspect<'static>> {
        match self {
            Self::Healed | Self::Mends => Some(Aspect::Healing),
            Self::RestEnds => Some(Aspect::Rest),
            Self::BleedingStops | Self::HpAboveZero => Some(Aspect::Life),
            Self::FightEnds
            | Self::Bandage
            | Self::Extraction
            | Self::Amputation
            | Self::ShortRest
            | Self::LongRest
            | Self::Acts
            | Self::Magic => None,
            Self::TurnStarts => Some(Aspect::Triggers),
            // Only a turn that has started can end.
            Self::TurnEnds => Some(Aspect::Turn),
            Self::TakesDamage | Self::DropsToZero | Self::Healing => Some(Aspect::History),
        }
    }
}

impl Ailment<'_> {
    pub(crate) fn of_part(state: PartState) -> Self {
        if state.is_lost() { Self::LostPart } else { Self::Other }
    }
}

impl PartRef {
    fn aspect(&self) -> Aspect<'_> {
        match self {
            Self::Named(_, name) => Aspect::Part(name),
            Self::Site | Self::LowerSite => Aspect::AnyPart,
        }
    }
}

impl Change<Dice> {
    fn amount(&self) -> Option<&Dice> {
        match self {
            Self::Points(amount) | Self::Percent(amount) => Some(amount),
            Self::Times(_) | Self::AtMost(_) => None,
        }
    }
}

impl<'a> Footprint<'a> {
    pub(crate) fn reading(mut self, aspects: impl IntoIterator<Item = Aspect<'a>>) -> Self {
        self.reads.extend(aspects);
        self
    }

    pub(crate) fn writing(mut self, aspects: impl IntoIterator<Item = Aspect<'a>>) -> Self {
        self.writes.extend(aspects);
        self
    }

    fn leaving(mut self, ailments: impl IntoIterator<Item = Ailment<'a>>) -> Self {
        self.leaves.extend(ailments);
        self
    }

    fn modifying(self, kinds: &'a [Name]) -> Self {
        self.writing(kinds.iter().map(|kind| Aspect::Modifier(kind))).leaving([Ailment::Other])
    }

    pub(crate) fn reading_dice(self, dice: impl IntoIterator<Item = &'a Dice>) -> Self {
        let read = |all: Self, dice: &'a Dice| {
            all.reading(dice.has_dice().then_some(Aspect::Dice)).reading_names(dice.names())
        };
        dice.into_iter().fold(self, read)
    }

    pub(crate) fn reading_guards(self, guards: impl IntoIterator<Item = &'a Guard>) -> Self {
        let tests = guards.into_iter().flat_map(|guard| guard.any.iter().flatten());
        self.reading(tests.flat_map(|(_, test)| test.footprint().reads))
    }

    pub(crate) fn reading_endings(self, endings: impl IntoIterator<Item = &'a Ending>) -> Self {
        self.reading(endings.into_iter().flat_map(|ending| ending.footprint().reads))
    }

    pub(crate) fn reading_span(self, span: &'a Span) -> Self {
        match span {
            Span::Of(dice, _) => self.reading_dice([dice]),
            Span::Setting(name) => self.reading_names([name]),
        }
    }

    fn reading_names(mut self, names: impl IntoIterator<Item = &'a Name>) -> Self {
        for name in names {
            let (owner, name) = split_owner(name);
            self.reads.push(Aspect::Name(name));
            self.reads.extend((owner == "attacker").then_some(Aspect::Attacker));
        }
        self
    }

    /// Naming a paired part also settles the side of the blow.
    fn needing(self, part: &'a PartRef) -> Self {
        Self { needs_part: Some(part.aspect()), ..self }.writing([Aspect::Side])
    }
}
