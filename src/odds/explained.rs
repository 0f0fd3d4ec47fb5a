//! An answer for a page: in a game master's words, with what made no difference to it, and estimated if need be.

use super::forecast::{Forecast, Report};
use super::likelihood::Likelihood;
use super::query::{Case, Query, Schedule};
use super::vary::{Subject, Variation};
use super::{exact, simulate};
use crate::blow::Duel;
use crate::clock::count;
use crate::dice::{Budget, Chance};
use crate::effect::{Aspect, Cue, Deed, Effect, When};
use crate::error::{Error, ErrorCode, Result};
use crate::names::{Name, capitalized};
use crate::pack::{Fact, Facts, FoundTable, Named, Row, Rules, Value};
use crate::report::joined;

/// The most trials of an estimate, and the fewest that are worth showing.
const MOST_TRIALS: u64 = 10_000;
const FEWEST_TRIALS: u64 = 200;

/// How many rounds an estimate may play, in all its trials and cases. A round counts as more when wounds pile up.
const MOST_ROUNDS_PLAYED: u64 = 500_000;
const BLOWS_THAT_DOUBLE_A_ROUND: u64 = 20;

pub(crate) struct Explained {
    /// The whole question.
    pub question: String,
    /// The title and the SVG of each chart.
    pub charts: Vec<(String, String)>,
    /// The number of trials, if the exact answer was past the budget.
    pub estimated_from: Option<u64>,
    /// Each fact that a table ignores, and any effects that are left out, in a sentence.
    pub ignored: Vec<String>,
    pub notes: Vec<String>,
}

/// A fact that the question gives, and that is neither varied nor left at its default.
struct Given {
    subject: Subject,
    name: Name,
    label: Name,
    value: Value,
}

impl Query {
    pub(crate) fn explained(&self, rules: &Rules) -> Result<Explained> {
        let (cases, variation) = (self.cases(rules)?, self.variation(&self.tables[0], rules)?);
        let (variation, budget) = (variation.as_ref(), Budget::default());
        let question = self.in_words(&cases, variation)?;
        let mut explained = match cases
            .iter()
            .map(|case| exact::forecast(case, &[Aspect::Down], &budget))
            .collect::<Result<Vec<_>>>()
        {
            Ok(forecasts) => {
                let ignored = self.ignored(&cases, &forecasts, variation, &budget)?;
                Explained { ignored, ..Explained::of(question, &cases, forecasts, variation)? }
            }
            Err(error) if error.code() == ErrorCode::Limit => {
                let trials = affordable_trials(cases[0].schedule, cases.len())?;
                let forecasts = cases.iter().map(|case| simulate::forecast(case, trials, 1)).collect::<Result<_>>()?;
                Explained::of(question, &cases, forecasts, variation)?
            }
            Err(error) => return Err(error),
        };
        for cases in self.by_table(&cases) {
            explained.ignored.extend(left_out(&cases[0].duel)?);
        }
        Ok(explained)
    }

    /// Such as `Grievous slash with 1d8+2 damage, on a victim with 30 HP (Helm, PROT 2), compared by Shield`.
    fn in_words(&self, cases: &[Case], variation: Option<&Variation>) -> Result<String> {
        let Case { duel, schedule, .. } = &cases[0];
        let (given, is_varied) = (given(duel, variation)?, |name| variation.is_some_and(|varied| varied.is(name)));
        let listed = |subject| -> Vec<String> {
            given.iter().filter(|each| each.subject == subject).map(Given::in_words).collect()
        };
        let bracketed =
            |words: Vec<String>| if words.is_empty() { String::new() } else { format!(" ({})", words.join(", ")) };

        let tables = self.by_table(cases).map(|cases| table_name(&cases[0].duel)).collect::<Result<Vec<_>>>()?;
        let certain = self.certain.then(|| "no chance roll or save".into());
        let mut words = joined(tables, "or") + &bracketed(listed(Subject::Blow).into_iter().chain(certain).collect());
        if !is_varied("damage") {
            words += &format!(" with {} damage", duel.blow.damage.as_deref().unwrap_or("no weapon"));
        }
        if schedule.hits > 1 {
            words += &format!(", once a round for {}", count(schedule.hits, "round"));
        }
        let hp = if is_varied("hp") { String::new() } else { format!(" with {} HP", duel.victim.hp) };
        words += &format!(", on a victim{hp}{}", bracketed(listed(Subject::Victim)));
        Ok(words + &variation.map_or(String::new(), |varied| format!(", compared by {}", varied.label)))
    }

    /// Splits cases, or their forecasts, into those of each table.
    fn by_table<'a, T>(&self, all: &'a [T]) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        all.chunks(all.len() / self.tables.len())
    }

    /// Tries each table again without each fact, for as long as the budget lasts.
    fn ignored(
        &self,
        cases: &[Case],
        forecasts: &[Forecast<Chance>],
        variation: Option<&Variation>,
        budget: &Budget,
    ) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for (cases, forecasts) in self.by_table(cases).zip(self.by_table(forecasts)) {
            let is_ignored = |fact: &Given| {
                let without = |case| exact::forecast(&fact.left_out_of(case), &[Aspect::Down], budget);
                cases
                    .iter()
                    .zip(forecasts)
                    .all(|(case, with)| without(case).is_ok_and(|without| are_alike(with, &without)))
            };
            let all_alike = forecasts.len() > 1 && forecasts.iter().all(|each| are_alike(each, &forecasts[0]));
            let varied = variation.filter(|_| all_alike).map(|varied| varied.label.clone());
            let given = given(&cases[0].duel, variation)?.into_iter().filter(is_ignored);
            let labels: Vec<String> = varied.into_iter().chain(given.map(|fact| fact.label.to_string())).collect();
            if !labels.is_empty() {
                let (table, verb) = (table_name(&cases[0].duel)?, if labels.len() == 1 { "makes" } else { "make" });
                sentences.push(format!("{} {verb} no difference to these odds on {table}.", joined(labels, "and")));
            }
        }
        Ok(sentences)
    }
}

impl Explained {
    fn of<C: Likelihood>(
        question: String,
        cases: &[Case],
        mut forecasts: Vec<Forecast<C>>,
        variation: Option<&Variation>,
    ) -> Result<Self> {
        // The tables of one pack are told apart by their short ids.
        let pack_of = |forecast: &Forecast<C>| forecast.table.split('/').next().map(String::from);
        if forecasts.iter().any(|forecast| pack_of(forecast) != pack_of(&forecasts[0])) {
            for (forecast, case) in forecasts.iter_mut().zip(cases) {
                forecast.table = table_name(&case.duel)?;
            }
        }
        if let Some(Variation { label, values, .. }) = variation {
            for (forecast, value) in forecasts.iter_mut().zip(values.iter().cycle()) {
                forecast.varied = Some(format!("{label}: {}", value.replace('_', " ")));
            }
        }
        let figures = Report::of(forecasts).figures();
        Ok(Self {
            question,
            charts: figures.drawings(),
            estimated_from: figures.trials,
            ignored: Vec::new(),
            notes: figures.notes,
        })
    }
}

impl Given {
    fn in_words(&self) -> String {
        match &self.value {
            Value::Flag(true) => self.label.to_string(),
            Value::Number(number) => format!("{} {number}", self.label),
            Value::Flag(false) | Value::Word(_) => {
                format!("{}: {}", self.label, self.value.to_string().replace('_', " "))
            }
        }
    }

    fn left_out_of(&self, case: &Case) -> Case {
        let mut case = case.clone();
        if self.subject == Subject::Victim {
            case.duel.victim.facts.remove(&self.name);
        } else if let Ok(facts) = case.duel.strike().map(|strike| strike.facts) {
            let others = facts.iter().filter(|(name, _)| **name != self.name);
            case.duel.blow.facts = Some(others.map(|(name, value)| format!("{name}={value},")).collect());
        }
        case
    }
}

/// The facts of the blow, and then those of the victim.
fn given(duel: &Duel, variation: Option<&Variation>) -> Result<Vec<Given>> {
    let (strike, mut all) = (duel.strike()?, Vec::new());
    let mut note = |subject, facts: &Facts, declared: &Named<Fact>| {
        for (name, value) in facts {
            let fact = declared.get(name);
            let is_varied = variation.is_some_and(|varied| varied.subject == subject && varied.is(name));
            if !is_varied && fact.is_none_or(|fact| fact.default.as_ref() != Some(value)) {
                let label = fact.map_or(name, |fact| &fact.label).clone();
                all.push(Given { subject, name: name.clone(), label, value: value.clone() });
            }
        }
    };
    note(Subject::Blow, &strike.facts, &strike.table.pack.blow_facts);
    note(Subject::Victim, &duel.victim.facts, &strike.table.pack.facts);
    Ok(all)
}

/// Whether two forecasts give the same chances.
fn are_alike(one: &Forecast<Chance>, other: &Forecast<Chance>) -> bool {
    let chances = |forecast: &Forecast<Chance>| serde_json::json!(Forecast { varied: None, hp: 0, ..forecast.clone() });
    chances(one) == chances(other)
}

/// `grievous/slash` is `Grievous slash`. A GM's own table goes by its title.
fn table_name(duel: &Duel) -> Result<String> {
    let FoundTable { pack, table } = duel.strike()?.table;
    let first = pack.extends.iter().chain([&pack.id]).find(|id| Rules::is_built_in(id));
    let spelt = |id: &str| capitalized(&id.replace(['-', '_'], " "));
    Ok(match first {
        Some(first) if *first == pack.id => spelt(&format!("{first} {}", table.id)),
        Some(first) => spelt(&format!("{first} {} with house rules", table.id)),
        None => table.title.as_ref().map_or_else(|| spelt(&table.id), ToString::to_string),
    })
}

/// A sentence for each kind of effect that a table can come up with, and that no odds count.
fn left_out(duel: &Duel) -> Result<Vec<String>> {
    let (FoundTable { pack, table }, name) = (duel.strike()?.table, table_name(duel)?);
    let rows: Vec<&Row> = pack.reachable_from(table).into_iter().flat_map(|table| &table.rows).collect();
    let sentence = |has: fn(&Row) -> bool, what: &str, advice: &str| {
        let rows = rows.iter().filter(|row| has(row)).count();
        (rows > 0).then(|| format!("These odds leave out {what}, in {} of {name}.{advice}", count(rows, "row")))
    };
    let suggested = sentence(Row::suggests, "what is only suggested", " Accept it on Tables to have it counted.");
    Ok(suggested.into_iter().chain(sentence(awaits_an_action, "what happens whenever the victim acts", "")).collect())
}

fn awaits_an_action(row: &Row) -> bool {
    let when_it_acts = When::Each(Cue::Acts);
    Effect::any(&row.effects, |effect| matches!(&effect.deed, Deed::Trigger(trigger) if trigger.when == when_it_acts))
}

fn affordable_trials(schedule: Schedule, cases: usize) -> Result<u64> {
    let rounds = u64::from(schedule.rounds.max(1)) * (1 + u64::from(schedule.hits) / BLOWS_THAT_DOUBLE_A_ROUND);
    let trials = (MOST_ROUNDS_PLAYED / (rounds * cases as u64)).min(MOST_TRIALS);
    if trials < FEWEST_TRIALS {
        return Err(Error::limit(
            "that is too much to work out, or even to estimate; ask about fewer blows, rounds or cases",
        ));
    }
    Ok(trials / 100 * 100)
}
