//! A creature as a patient: how urgent it is, what ails it, and what would help.

use super::effect_words::{Words, capitalized, joined};
use super::profile::Profile;
use super::standing_words::{condition_words, modifier_words, stat_words};
use super::{CreatureReport, Forecast, Line, death_saves};
use crate::clock::Seconds;
use crate::creature::{Creature, End, Exertion, Help, Lasting, Remedy, State, Wound, WoundId};
use crate::effect::{Cue, Part, Side, When};
use crate::error::Result;
use crate::pack::{Pack, Rules};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Patient {
    #[serde(flatten)]
    pub report: CreatureReport,
    /// Seconds until rest has healed all that it can; null if it will heal nothing, or the creature may die first.
    pub fit_in: Option<Seconds>,
    /// What rest alone will do, if it is wounded.
    pub forecast: Option<Forecast>,
    /// Its exertion each day.
    pub daily: Option<Exertion>,
    /// It was set aside when a fight ended.
    pub shelved: bool,
    pub triage: Triage,
    /// The creature's own id, which no rename changes.
    pub id: u32,
    pub attacks: Vec<crate::creature::Attack>,
    /// The shape of its body, and where that is hurt.
    #[serde(skip)]
    pub body: String,
    #[serde(skip)]
    pub regions: Vec<Region>,
    /// It has something that lasts a number of attacks.
    #[serde(skip)]
    pub counts_attacks: bool,
    #[serde(skip)]
    pub profile: Profile,
}

/// A place on the body that is hurt or lost.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    /// The part, then the part that it belongs to, and so on.
    pub parts: Vec<String>,
    pub side: Option<&'static str>,
    pub is_lost: bool,
}

/// A patient in words. The wording is for people, and may change between releases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Triage {
    /// Such as `dies in 4 rounds`.
    pub prognosis: Option<String>,
    /// Such as `dying (1 success, 2 failures)`, or `stable`.
    pub death_saves: Option<String>,
    /// What would make it stable or bring it round, if it is dying.
    pub treatments: Vec<Treatment>,
    pub conditions: Vec<String>,
    pub modifiers: Vec<String>,
    /// The stats that are not at their base score.
    pub stats: Vec<String>,
    /// Losses each round that no wound causes, and daily exertion.
    pub other: Vec<String>,
    /// The most urgent first. A healed wound is left out unless it left something lasting.
    pub wounds: Vec<WoundTriage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct WoundTriage {
    pub id: WoundId,
    pub title: String,
    pub lines: Vec<Line>,
    /// It has effects that wait for the GM to accept them.
    pub suggested: bool,
    /// Which of its lines tell of those.
    #[serde(skip)]
    pub suggestion_lines: std::ops::Range<usize>,
    /// It is from an imported table, so its words may say more than its effects do, and its length may be a guess.
    pub is_imported: bool,
    /// Everything that would help, the weakest first.
    pub treatments: Vec<Treatment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Treatment {
    /// `aid`, `extract`, `amputate` or `cure`.
    pub action: &'static str,
    pub cure: Option<String>,
    pub needs_skill: bool,
    pub label: String,
    /// What it would do.
    pub does: &'static str,
    /// Nothing weaker of its kind does as much.
    pub weakest: bool,
}

impl Patient {
    pub(crate) fn of(creature: &Creature, rules: &Rules, now: Seconds) -> Result<Self> {
        let now = creature.shelved_at.unwrap_or(now);
        let (mut report, words) = (CreatureReport::of(creature, rules, now)?, Words::about(creature, rules, now));
        let applied: Vec<&Lasting> = creature
            .active()
            .filter(|effect| effect.wound.is_none() && (effect.bleed().is_some() || effect.armed().is_some()))
            .collect();
        let daily = creature.daily.map(|(exertion, _)| format!("{} exertion each day", exertion.name()));
        let items = creature.items.iter().map(|item| format!("{} {}", item.name, item.state.name()));
        let triage = Triage {
            prognosis: report.dies_in.map(|dies_in| words.dies_in(creature, dies_in)),
            death_saves: report.death_saves.filter(|_| !creature.dead).map(death_saves),
            treatments: if creature.is_dying(rules) { Treatment::stabilising(words) } else { Vec::new() },
            conditions: report.conditions.iter().map(|condition| condition_words(condition, creature, words)).collect(),
            modifiers: modifier_words(&report, creature, words)?,
            stats: stat_words(&report, creature, words)?,
            other: words
                .effects(creature, &applied)
                .into_iter()
                .map(|line| line.text)
                .chain(daily)
                .chain(items)
                .collect(),
            wounds: creature
                .wounds_by_urgency()
                .into_iter()
                .filter_map(|wound| {
                    Some(WoundTriage::of(wound, creature, words))
                        .filter(|shown| !wound.healed || !shown.lines.is_empty())
                })
                .collect(),
        };
        let forecast = Forecast::of(creature, &mut report, words);
        let fit_in = forecast.as_ref().and_then(|forecast| forecast.complete_in);
        Ok(Self {
            profile: Profile::of(creature, &report, words),
            report,
            fit_in,
            forecast,
            daily: creature.daily.map(|(exertion, _)| exertion),
            shelved: creature.shelved_at.is_some(),
            triage,
            id: creature.id,
            attacks: creature.attacks.clone(),
            body: creature.fact("body", words.pack, rules).map(ToString::to_string).unwrap_or_default(),
            regions: regions(creature, words.pack),
            counts_attacks: !creature.dead
                && creature.active().flat_map(|effect| &effect.until).any(|end| matches!(end, End::Attacks(_))),
        })
    }

    /// Sorts the dying first, then other bleeders, deadlines, those who cannot act and the hurt. The dead come last.
    pub(crate) fn urgency(&self) -> impl Ord + use<> {
        let report = &self.report;
        (
            (self.shelved, report.state == State::Dead),
            report.dies_in.map_or(Seconds::MAX, |dies_in| dies_in.soonest),
            report.wounds.iter().all(|wound| wound.bleed.is_none()),
            report.wounds.iter().flat_map(|wound| wound.deadlines.values().copied()).min().unwrap_or(Seconds::MAX),
            (report.state == State::Up, report.can_act),
            report.wounds.iter().all(|wound| wound.healed) && report.conditions.is_empty(),
        )
    }
}

fn regions(creature: &Creature, pack: &Pack) -> Vec<Region> {
    let sites =
        creature.wounds.iter().filter(|wound| !wound.healed).filter_map(|wound| Some((wound.site.as_ref()?, false)));
    let harmed = creature.harmed_parts().map(|(part, state, count)| (part, state.is_lost() && count.is_none()));
    let region = |(part, is_lost): (&Part, bool)| Region {
        parts: pack.part_and_owners(&part.name).map(String::from).collect(),
        side: part.side.map(Side::name),
        is_lost,
    };
    sites.chain(harmed).map(region).collect()
}

impl WoundTriage {
    fn of(wound: &Wound, creature: &Creature, words: Words<'_>) -> Self {
        let site =
            wound.site.as_ref().map(ToString::to_string).filter(|site| !wound.name.to_lowercase().contains(site));
        let site = site.map(|site| format!(" ({site})")).unwrap_or_default();
        let has_left_a_mark = wound.healed && !creature.effects_of(wound.id).all(|effect| effect.is_brief(words.now));
        let title = format!("{}{site}{}", wound.name, if has_left_a_mark { ", healed" } else { "" });
        if creature.dead {
            return Self {
                id: wound.id,
                title,
                suggested: false,
                suggestion_lines: 0..0,
                is_imported: false,
                lines: Vec::new(),
                treatments: Vec::new(),
            };
        }
        // Passing conditions and modifiers are listed with the creature's totals.
        let is_passing =
            |effect: &Lasting| effect.until.iter().any(|end| end.is_in_combat_time() || end.is(Cue::FightEnds));
        let mut effects: Vec<&Lasting> = creature
            .effects_of(wound.id)
            .filter(|effect| effect.bleed().is_some() || effect.armed().is_some() || !is_passing(effect))
            .collect();
        effects.sort_by_key(|effect| effect.bleed().is_none());
        let is_imported = !wound.healed && words.rules.ruling_for(&wound.pack).follows.is_some();
        let has_words = (is_imported || wound.is_given) && wound.text != wound.name;
        let mut lines = Vec::from_iter(has_words.then(|| Line::plain(&*wound.text)));
        let waits = |effect: &mut &Lasting| effect.armed().is_some_and(|armed| armed.trigger.when == When::Accepted);
        let waiting: Vec<&Lasting> = effects.extract_if(.., waits).collect();
        lines.extend(words.effects(creature, &effects));
        let first_suggestion = lines.len();
        lines.extend(words.effects(creature, &waiting));
        let suggestion_lines = first_suggestion..lines.len();
        if !wound.healed {
            lines.push(Line {
                text: words.healing(wound),
                urgent: wound.until.iter().any(|end| end.deadline().is_some()),
            });
        }
        lines.extend(words.missed(wound).into_iter().map(Line::plain));
        lines.iter_mut().for_each(|line| line.text = capitalized(&line.text));
        let (suggested, treatments) = (!waiting.is_empty(), Treatment::all(wound, creature, words));
        Self { id: wound.id, title, lines, suggested, suggestion_lines, is_imported, treatments }
    }

    /// Leaves out what the GM has yet to decide.
    pub(crate) fn hide_suggestions(&mut self) {
        self.lines.drain(std::mem::take(&mut self.suggestion_lines));
        self.suggested = false;
    }

    /// The weakest treatment for each thing that can be done.
    pub(crate) fn advice(&self) -> Option<String> {
        Treatment::advice(&self.treatments)
    }
}

impl Treatment {
    fn stabilising(words: Words<'_>) -> Vec<Self> {
        let aid = Self {
            action: "aid",
            cure: None,
            needs_skill: true,
            label: words.first_aid_label().into(),
            does: "stabilises",
            weakest: true,
        };
        // A cure that is higher up the ladder would be wasted on this.
        let cures = words
            .pack
            .cures
            .iter()
            .filter(|(name, cure)| cure.stabilises || cure.restores_hp() && words.pack.strength(name, cure) == 0);
        let cures = cures.map(|(name, cure)| Self {
            action: "cure",
            cure: Some(name.to_string()),
            needs_skill: false,
            label: cure.label.to_string(),
            does: if cure.stabilises { aid.does } else { "brings it round" },
            weakest: true,
        });
        [aid.clone()].into_iter().chain(cures).collect()
    }

    pub(crate) fn all(wound: &Wound, creature: &Creature, words: Words<'_>) -> Vec<Self> {
        let help = |remedy| creature.help(remedy, wound, words.now, words.rules);
        let by_hand = [
            (Remedy::Bandage, "aid", "Bandage"),
            (Remedy::Aid, "aid", words.first_aid_label()),
            (Remedy::Extraction, "extract", "Extraction"),
            (Remedy::Amputation, "amputate", "Amputation"),
        ];
        let mut treatments = Vec::new();
        for (remedy, action, label) in by_hand {
            let needs_skill = matches!(remedy, Remedy::Aid | Remedy::Extraction);
            let does = help(remedy)
                .map(|help| if remedy == Remedy::Extraction { "ends its penalties" } else { help_words(help) });
            treatments.extend(does.map(|does| Self {
                action,
                cure: None,
                needs_skill,
                label: label.into(),
                does,
                weakest: true,
            }));
        }
        let ladder = words.pack.core.ladder.iter().map(AsRef::as_ref);
        let declared = creature.cures(words.rules);
        let cures: indexmap::IndexSet<&str> = ladder.chain(declared.keys().copied()).collect();
        let mut most = None;
        for cure in cures {
            let Some(help) = help(Remedy::Cure(cure, 0)) else { continue };
            // Whatever else has mended the wound, only this brings back what it took.
            let awaits_it = |effect: &Lasting| {
                effect.until.iter().any(|end| matches!(end, End::Cure { cure: own, .. } if **own == *cure))
            };
            let regrows = (help != Help::Heals || most == Some(Help::Heals))
                && words.pack.regrows_with(cure)
                && creature.effects_of(wound.id).any(awaits_it);
            // A cure that takes no magic, such as a row's own remedy, wastes nothing.
            let is_free = declared.get(cure).is_some_and(|cure| cure.is_mundane);
            let weakest = Some(help) > most || regrows || is_free;
            most = most.max(Some(help));
            treatments.push(Self {
                action: "cure",
                cure: Some(cure.to_string()),
                needs_skill: false,
                label: words.cure(cure),
                does: if regrows { "restores what was lost" } else { help_words(help) },
                weakest,
            });
        }
        treatments
    }

    /// `First Aid or CLW stops the bleeding; CSW mends it`.
    pub(crate) fn advice(treatments: &[Self]) -> Option<String> {
        let weakest: Vec<&Self> = treatments.iter().filter(|treatment| treatment.weakest).collect();
        let phrase = |alike: &[&Self]| {
            format!("{} {}", joined(alike.iter().map(|treatment| &treatment.label), "or"), alike[0].does)
        };
        Some(weakest.chunk_by(|a, b| a.does == b.does).map(phrase).collect::<Vec<_>>().join("; "))
            .filter(|advice| !advice.is_empty())
    }
}

fn help_words(help: Help) -> &'static str {
    match help {
        Help::Relieves => "ends a lasting effect",
        Help::EasesBleeding => "eases the bleeding",
        Help::StopsBleeding => "stops the bleeding",
        Help::Heals => "mends it",
    }
}
