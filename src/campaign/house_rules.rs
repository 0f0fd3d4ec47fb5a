//! The packs and settings that a campaign keeps with it.

use super::action::RuleChange;
use super::given::Assignment;
use super::{Action, Campaign, Play};
use crate::error::{Error, Result, WayOut};
use crate::names::{self, Name, excerpt, fold, key};
use crate::pack::{Rules, Value};
use crate::report::{joined, setting_words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

const MOST_PACKS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct HouseRules {
    /// The campaign's own pack; the default one if none was chosen.
    pub main: Option<Name>,
    /// Each pack's id and the hash of its source, in the order that they load.
    pub packs: Vec<(String, String)>,
    pub settings: BTreeMap<String, String>,
}

/// A house-rule pack.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PackSource {
    pub id: String,
    /// Its TOML.
    pub source: String,
    /// The file as it was named on the command line.
    #[serde(skip)]
    pub path: Option<String>,
    /// What was changed in it, for the log.
    #[serde(skip)]
    pub summary: Option<String>,
    /// Refuse, and say who, if the change would kill anyone.
    #[serde(default)]
    pub ask_first: bool,
}

impl PackSource {
    pub(crate) fn new(id: String, source: String) -> Self {
        Self { id, source, path: None, summary: None, ask_first: false }
    }

    pub(crate) fn file(&self) -> String {
        self.path.clone().unwrap_or_else(|| format!("{}.toml", self.id))
    }

    fn title(&self, verb: &str) -> String {
        self.summary.clone().unwrap_or_else(|| format!("{verb} the pack {}", self.id))
    }

    pub(crate) fn hash(&self) -> String {
        Self::hash_of(&self.source)
    }

    pub(crate) fn hash_of(source: &str) -> String {
        Sha256::digest(source).iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl HouseRules {
    /// Loads them, given a way to get a pack's source from its hash.
    pub(crate) fn load(&self, mut source_of: impl FnMut(&str) -> Result<String>) -> Result<Rules> {
        let mut rules = Rules::built_in();
        for (id, hash) in &self.packs {
            rules
                .add_pack(id, &source_of(hash)?)
                .map_err(|faults| Error::bad_file(format!("the pack {id} would not load:\n{faults}")))?;
        }
        self.main.iter().for_each(|main| rules.set_main(main.clone()));
        self.settings.iter().for_each(|(name, value)| rules.restore_setting(name, value));
        Ok(rules)
    }

    /// Adds a pack, or replaces the one with its id. Returns whether that changed anything.
    pub(crate) fn keep(&mut self, pack: &PackSource) -> Result<bool> {
        let (id, hash) = (fold(&pack.id), pack.hash());
        if let Some((_, kept)) = self.packs.iter_mut().find(|(kept, _)| *kept == id) {
            return Ok(std::mem::replace(kept, hash.clone()) != hash);
        }
        if self.packs.len() == MOST_PACKS {
            return Err(Error::limit("a campaign can keep at most 200 packs"));
        }
        self.packs.push((id, hash));
        Ok(true)
    }

    pub(crate) fn set(&mut self, name: &str, value: &str, rules: &Rules) -> Result<()> {
        rules.clone().set(name, value)?;
        self.settings.insert(key(name), value.into());
        Ok(())
    }

    fn change(&mut self, setting: &Assignment, rules: &Rules) -> Result<()> {
        let Assignment { name, value } = setting;
        let value =
            value.as_deref().ok_or_else(|| Error::bad_input(format!("write NAME=VALUE, not `{}`", excerpt(name))))?;
        if !setting.is_reset() {
            return self.set(name, value, rules);
        }
        let declared = rules.names_of(|pack| pack.settings.keys());
        if self.settings.remove(&key(name)).is_none() && !declared.contains(&&*key(name)) {
            return Err(names::unknown("setting", name, declared));
        }
        Ok(())
    }

    fn position(&self, id: &str) -> Result<usize> {
        let ids = self.packs.iter().map(|(id, _)| id.as_str());
        ids.clone()
            .position(|kept| kept == fold(id))
            .ok_or_else(|| names::unknown("house-rule pack in this campaign", id, ids))
    }
}

impl Campaign {
    /// The first half of an action that changes the rules. The second is `apply`, under the new ones.
    pub(crate) fn change_rules(&mut self, action: &Action, rules: &Rules) -> Result<()> {
        let (house, Some(change)) = (&mut self.scene.house, action.rule_change()) else { return Ok(()) };
        match change {
            RuleChange::Set { settings, .. } if settings.0.is_empty() => {
                Err(Error::bad_input("there is nothing to change"))
            }
            RuleChange::Set { settings, .. } => settings.0.iter().try_for_each(|setting| house.change(setting, rules)),
            RuleChange::AddPack(pack) if house.position(&pack.id).is_ok() => {
                Err(Error::refused(format!("the campaign already has a pack called {}", pack.id))
                    .with_way_out(WayOut::UpdatePack))
            }
            RuleChange::AddPack(pack) => house.keep(pack).map(drop),
            RuleChange::UpdatePack(pack) => house.position(&pack.id).and_then(|_| house.keep(pack)).map(drop),
            RuleChange::RemovePack { id, .. } => self.remove_pack(id, rules),
        }
    }

    /// Whatever followed the pack goes back to the one that it extends. Without one, the pack must be out of use.
    fn remove_pack(&mut self, id: &str, rules: &Rules) -> Result<()> {
        let position = self.scene.house.position(id)?;
        let (id, _) = self.scene.house.packs.remove(position);
        if let Some(heir) = rules.packs().find(|pack| pack.base.as_deref() == Some(&id)) {
            return Err(Error::refused(format!("the pack {} extends {id}; remove that first", heir.id)));
        }
        if let Some(follower) = rules.packs().find(|pack| pack.follows.as_deref() == Some(&id)) {
            return Err(Error::refused(format!("the pack {} follows {id}; remove that first", follower.id)));
        }
        let base = rules.pack(&id).and_then(|pack| pack.base.as_ref());
        let hand_back = |pack: &mut Name, user: &str| -> Result<()> {
            if **pack == id {
                *pack = base.cloned().ok_or_else(|| Error::refused(format!("{user} still depends on {id}")))?;
            }
            Ok(())
        };
        self.scene.house.main.iter_mut().try_for_each(|main| hand_back(main, "the campaign"))?;
        for creature in &mut self.creatures {
            hand_back(&mut creature.pack, &creature.name)?;
            creature.wounds.iter_mut().try_for_each(|wound| {
                hand_back(&mut wound.pack, &format!("wound {} of {}", wound.id, creature.name))
            })?;
        }
        Ok(())
    }
}

impl Play<'_> {
    /// Those whom the new rules put past saving die at once.
    pub(super) fn after_new_rules(&mut self, change: RuleChange<'_>, old_rules: &Rules) -> Result<()> {
        let (title, ask_first) = match change {
            RuleChange::Set { settings, ask_first } => {
                settings.0.iter().for_each(|setting| self.explain_setting(setting));
                (
                    format!("Set {}", settings.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
                    ask_first,
                )
            }
            RuleChange::AddPack(pack) => (pack.title("Added"), pack.ask_first),
            RuleChange::UpdatePack(pack) => (pack.title("Updated"), pack.ask_first),
            RuleChange::RemovePack { id, ask_first } => (format!("Removed the pack {id}"), ask_first),
        };
        self.card.title = title;
        let warnings = |rules: &Rules| rules.packs().flat_map(|pack| pack.warnings.clone()).collect::<Vec<_>>();
        let known = warnings(old_rules);
        self.card.notes.extend(warnings(self.rules).into_iter().filter(|warning| !known.contains(warning)));
        self.follow_renamed_table(old_rules);
        let mut killed = Vec::new();
        for index in 0..self.campaign.creatures.len() {
            self.change(index, |creature, moment| {
                if !creature.dead && !creature.is_past_saving(old_rules)? && creature.is_past_saving(moment.rules)? {
                    killed.push(format!("{} ({} HP)", creature.name, creature.hp));
                    creature.die();
                }
                Ok(())
            })?;
        }
        if ask_first && !killed.is_empty() {
            return Err(Error::refused(format!("{} would die under those rules", joined(killed, "and")))
                .with_way_out(WayOut::Confirm));
        }
        Ok(())
    }

    /// Where one table has gone and one has come, it has been renamed, and a weapon that rolled on it still does.
    fn follow_renamed_table(&mut self, old_rules: &Rules) {
        let ids = |rules: &Rules| -> BTreeSet<(Name, Name)> {
            rules.packs().flat_map(|pack| pack.tables.keys().map(|id| (pack.id.clone(), id.clone()))).collect()
        };
        let (old, new) = (ids(old_rules), ids(self.rules));
        let (gone, come) = (Vec::from_iter(old.difference(&new)), Vec::from_iter(new.difference(&old)));
        let ([(pack, old_id)], [(_, new_id)]) = (&gone[..], &come[..]) else { return };
        for creature in self.campaign.creatures.iter_mut().chain(&mut self.campaign.shelf) {
            let own = creature.ruling_pack(old_rules);
            let found = |weapon: &&mut Value| {
                old_rules
                    .find_table(&weapon.to_string(), own)
                    .is_ok_and(|found| (&found.pack.id, &found.table.id) == (pack, old_id))
            };
            if let Some(weapon) = creature.facts.get_mut("weapon").filter(found) {
                *weapon = Value::Word(format!("{pack}/{new_id}").into());
            }
        }
    }

    /// A changed setting holds for every pack, which matters where they differ.
    fn explain_setting(&mut self, setting: &Assignment) {
        let name = key(&setting.name);
        let own: Vec<_> = self.rules.packs().filter_map(|pack| Some((&pack.id, pack.settings.get(&*name)?))).collect();
        let listed = || {
            own.iter().map(|(pack, own)| format!("{} under {pack}", setting_words(own))).collect::<Vec<_>>().join(", ")
        };
        if setting.is_reset() {
            self.say(format!("{name} is each pack's own again: {}", listed()));
        } else if own.iter().any(|(_, other)| other.value != own[0].1.value) {
            self.card.notes.push(format!(
                "This holds under every pack until you take it back. Their own values of {name} are {}",
                listed()
            ));
        }
    }
}
