//! Cures, First Aid, extraction and amputation.

use super::Play;
use super::action::{Aid, Cure, Treated};
use crate::creature::{Kind, Occasion, Remedy, Wound, WoundId};
use crate::creature::{Scope, Tally};
use crate::dice::{Dice, Purpose, Source};
use crate::effect::Cue;
use crate::error::{Error, ErrorCode, Result, WayOut};
use crate::names;
use crate::pack::{self, Pack, Restores};
use crate::report::{Treatment, joined};

impl<'a> Play<'a> {
    pub(super) fn cure(&mut self, cure: &Cure) -> Result<()> {
        let (index, rules) = (self.living(&cure.treated.name)?, self.rules);
        let cures = self.creature(index).cures(rules);
        let name = self.cure_called(index, cure)?;
        let remedy = Remedy::Cure(name, cure.rank.unwrap_or(0).into());
        let aimed_at = self.choose_wound(index, &cure.treated, &[remedy])?.filter(|_| cure.treated.wound.is_some());
        let relieves = self.relieve(index, cures[name], aimed_at)?;
        let treated = Treated {
            wound: cure.treated.wound.filter(|&id| self.creature(index).wound(id).is_some()),
            ..cure.treated.clone()
        };
        let wound = self.choose_wound(index, &treated, &[remedy])?.filter(|_| treated.wound == cure.treated.wound);
        self.card.title = format!("{} for {}", cures[name].label, cure.treated.name);
        match &cures[name].restores {
            Restores::Nothing if wound.is_none() && !relieves => self.say("It finds nothing to mend"),
            Restores::Nothing => {}
            Restores::AllHp => self.restore_hp(index, i64::MAX)?,
            Restores::Hp(dice) => {
                let amount = self.roll(index, "healing", dice)?.saturating_add(cure.bonus.unwrap_or(0).into());
                self.restore_hp(index, amount)?;
            }
        }
        // Rising above 0 hit points may have healed the wound already.
        if let Some(wound) = wound.filter(|&id| self.creature(index).wound(id).is_some()) {
            self.treat(index, wound, remedy)?;
        }
        let creature = self.creature(index);
        let open = creature
            .wounds_by_urgency()
            .into_iter()
            .filter(|open| wound.or(cure.treated.wound).map_or(!open.healed, |id| id == open.id));
        let needs: Vec<String> = open.take(3).filter_map(|wound| self.what_it_needs(index, wound)).collect();
        self.card.notes.extend(needs);
        Ok(())
    }

    /// The cure that the GM means. Of several that go by the name, it is the one that helps the most urgent wound.
    fn cure_called(&self, index: usize, Cure { cure: typed, treated, .. }: &Cure) -> Result<&'a str> {
        let cures = self.creature(index).cures(self.rules);
        let is_typed = |name: &str| names::key(name) == names::key(typed);
        let called = cures.iter().filter(|(name, cure)| {
            is_typed(name) || is_typed(cure.label.trim_matches(['“', '”'])) || cure.aka.iter().any(|aka| is_typed(aka))
        });
        let called: Vec<&str> = called.map(|(name, _)| *name).collect();
        let helper = |wound| called.iter().find(|name| self.helps(index, wound, Remedy::Cure(name, 0)));
        let known: Vec<&str> = cures.keys().copied().collect();
        match self.candidates(index, treated)?.into_iter().find_map(helper).or(called.first()) {
            Some(name) => Ok(name),
            None => Ok(known[names::find("cure", typed, &known)?]),
        }
    }

    /// What a cure does for the whole creature, and not for one wound. Returns whether that is anything. One that ends
    /// a single condition, and is `aimed_at` a wound that it helps, ends none but that wound's.
    fn relieve(&mut self, index: usize, cure: &pack::Cure, aimed_at: Option<WoundId>) -> Result<bool> {
        self.change(index, |creature, moment| {
            let before = creature.clone();
            if !cure.is_mundane && creature.awaited().any(|end| end.is(Cue::Magic)) {
                creature.settle(Occasion::Cue(None, Cue::Magic), moment)?;
            }
            let is_of = |id, name: &str| before.causes_of(name).any(|effect| effect.wound == Some(id));
            for name in cure.ends.iter().filter(|name| cure.ends_all || aimed_at.is_none_or(|id| is_of(id, name))) {
                let one_level = creature.condition(name, moment.rules).is_some_and(|own| own.one_level_at_a_time);
                if creature.end_condition(name, one_level, moment) && !cure.ends_all {
                    break;
                }
            }
            if cure.stabilises {
                creature.stabilise(moment)?;
            }
            Ok(*creature != before)
        })
    }

    /// One roll both stabilises the dying and treats their worst bleeding, which would only undo that.
    fn stabilise(&mut self, index: usize, aid: &Aid) -> Result<()> {
        let creature = self.creature(index);
        let bleeds = |wound: &&Wound| creature.effects_of(wound.id).any(|effect| effect.bleed().is_some());
        let bleeding = creature.wounds_by_urgency().into_iter().find(bleeds).map(|wound| wound.id);
        let margin = self.skill_check(index, creature.ruling_pack(self.rules), aid, 0)?;
        if margin < 0 {
            self.say("It fails, but may be tried again");
        }
        self.change(index, |creature, moment| {
            for occasion in
                bleeding.into_iter().flat_map(|id| [Occasion::Cue(Some(id), Cue::Bandage), Occasion::Aid(id, margin)])
            {
                creature.settle(occasion, moment)?;
            }
            if margin < 0 { Ok(()) } else { creature.stabilise(moment) }
        })
    }

    pub(super) fn aid(&mut self, aid: &Aid) -> Result<()> {
        let index = self.living(&aid.name)?;
        let label = self.words(index).first_aid_label().to_string();
        self.card.title = format!("{label} for {}", aid.name);
        if self.creature(index).is_dying(self.rules) && aid.wound.is_none() {
            return self.stabilise(index, aid);
        }
        let id = self.wound_for(index, &aid.treated(), &[Remedy::Bandage, Remedy::Aid], &label)?;
        let pack = self.rules.ruling_for(&self.wound(index, id)?.pack);
        if self.helps(index, self.wound(index, id)?, Remedy::Bandage) {
            self.card.title = format!("Bandage for {}", aid.name);
            return self.treat(index, id, Remedy::Bandage);
        }
        let occasion =
            Occasion::Aid(id, self.skill_check(index, pack, aid, self.creature(index).aid_modifier(id, self.rules))?);
        if self.creature(index).help_from(id, occasion, self.now(), self.rules).is_none() {
            self.say("It fails, but may be tried again");
        }
        self.change(index, |creature, moment| creature.settle(occasion, moment))
    }

    pub(super) fn extract(&mut self, aid: &Aid, unskilled: bool) -> Result<()> {
        let index = self.living(&aid.name)?;
        let id = self.wound_for(index, &aid.treated(), &[Remedy::Extraction], "Extraction")?;
        let lodged = self.creature(index).effects_of(id).find_map(|effect| {
            let Kind::Lodged { check, unskilled, .. } = &effect.kind else { return None };
            Some((*check, unskilled.clone()))
        });
        let (check, damage) = lodged.unwrap_or((0, Dice::number(0)));
        self.card.title = format!("Extraction for {}", aid.name);
        if !unskilled && aid.skill.is_none() {
            return Err(Error::bad_input(format!(
                "this takes the helper's skill; without skill, it is wrenched out for {damage} damage"
            ))
            .with_way_out(WayOut::SkillOrUnskilled));
        }
        let pack = self.rules.ruling_for(&self.wound(index, id)?.pack);
        if !unskilled && self.skill_check(index, pack, aid, check)?.saturating_add(check) < 0 {
            self.say("It fails, but may be tried again");
            return Ok(());
        }
        self.treat(index, id, Remedy::Extraction)?;
        if unskilled {
            let (damage, before) =
                (self.dice.total("damage", &damage, Purpose::Damage)?.max(0), self.creature(index).hp);
            self.change(index, |creature, moment| creature.lose_hp(damage, moment.rules))?;
            self.say(format!("Wrenching it out does {damage} damage: HP {before} → {}", self.creature(index).hp));
        }
        Ok(())
    }

    pub(super) fn amputate(&mut self, treated: &Treated) -> Result<()> {
        let index = self.living(&treated.name)?;
        let id = self.wound_for(index, treated, &[Remedy::Amputation], "Amputation")?;
        self.card.title = format!("Amputation for {}", treated.name);
        self.treat(index, id, Remedy::Amputation)
    }

    pub(super) fn wound(&self, index: usize, id: WoundId) -> Result<&Wound> {
        let creature = self.creature(index);
        creature.wound(id).ok_or_else(|| {
            let others =
                joined(creature.wounds.iter().take(20).map(|wound| format!("{} ({})", wound.id, wound.name)), "and");
            let others = if others.is_empty() { "or any other".into() } else { format!("only {others}") };
            Error::new(ErrorCode::UnknownName, format!("{} has no wound {id}, {others}", creature.name))
        })
    }

    /// A part that has been restored does not bleed.
    fn treat(&mut self, index: usize, id: WoundId, remedy: Remedy<'_>) -> Result<()> {
        let (creature, rules) = (self.creature(index), self.rules);
        let (occasion, lost) =
            (creature.occasion(remedy, self.wound(index, id)?, rules), creature.lost_parts(id).count());
        self.change(index, |creature, moment| {
            creature.settle(occasion, moment)?;
            if creature.lost_parts(id).count() < lost {
                let bleeds =
                    creature.effects.iter_mut().filter(|effect| effect.wound == Some(id) && effect.bleed().is_some());
                bleeds.for_each(|bleed| bleed.until.push(crate::creature::End::At(moment.now)));
            }
            Ok(())
        })
    }

    fn helps(&self, index: usize, wound: &Wound, remedy: Remedy<'_>) -> bool {
        self.creature(index).help(remedy, wound, self.now(), self.rules).is_some()
    }

    /// The wound that was named, or else the most urgent, if any of `remedies` can help it.
    fn choose_wound(&self, index: usize, treated: &Treated, remedies: &[Remedy<'_>]) -> Result<Option<WoundId>> {
        let candidates = self.candidates(index, treated)?;
        Ok(candidates
            .into_iter()
            .find(|wound| remedies.iter().any(|&remedy| self.helps(index, wound, remedy)))
            .map(|wound| wound.id))
    }

    fn candidates(&self, index: usize, treated: &Treated) -> Result<Vec<&Wound>> {
        treated
            .wound
            .map_or_else(|| Ok(self.creature(index).wounds_by_urgency()), |id| Ok(vec![self.wound(index, id)?]))
    }

    /// As [`Self::choose_wound`], but refuses if nothing is helped, and says what would help.
    fn wound_for(&self, index: usize, treated: &Treated, remedies: &[Remedy<'_>], what: &str) -> Result<WoundId> {
        let needs = self.candidates(index, treated)?.into_iter().find_map(|wound| self.what_it_needs(index, wound));
        let needs = needs.map(|needs| format!(". {needs}")).unwrap_or_default();
        self.choose_wound(index, treated, remedies)?
            .ok_or_else(|| Error::refused(format!("{what} can do nothing for {}{needs}", treated.name)))
    }

    fn what_it_needs(&self, index: usize, wound: &Wound) -> Option<String> {
        let words = self.words(index);
        let advice = Treatment::advice(&Treatment::all(wound, self.creature(index), words)).map(|advice| {
            let is_kept_open = self.creature(index).is_kept_open(wound.id);
            format!(
                "needs more: {advice}{}",
                if is_kept_open { format!("; only then it {}", words.healing(wound)) } else { String::new() }
            )
        });
        let missed = words.missed(wound).into_iter().map(|missed| format!("was treated {missed}"));
        let said: Vec<String> = missed.chain(advice).collect();
        (!said.is_empty()).then(|| format!("Wound {} ({}) {}", wound.id, wound.name, said.join(". It ")))
    }

    /// By how much the helper passes `pack`'s First Aid roll, before the wound's own `modifier`.
    fn skill_check(&mut self, index: usize, pack: &Pack, aid: &Aid, modifier: i64) -> Result<i64> {
        let core = &pack.core;
        let dice = core.first_aid.clone().unwrap_or(Dice::die(20));
        let missing = || {
            Error::bad_input(format!("this takes a roll of {dice} at or under the helper's skill"))
                .with_way_out(WayOut::Skill)
        };
        let own = if aid.on_self {
            self.creature(index).modifiers(self.rules)?.bearing_on("all", core.scale, pack, self.rules).amount
        } else {
            0
        };
        if let Some(dc) = core.first_aid_dc {
            self.dice.describe_next(&|| {
                format!("the helper's {} (the bare dice)", core.first_aid_label.as_deref().unwrap_or("First Aid"))
            });
            let total = self.roll(index, "check", &dice)?.saturating_add(aid.skill.unwrap_or(0)).saturating_add(own);
            self.say(format!("{total} against DC {}", dc.saturating_sub(modifier)));
            return Ok(total.saturating_sub(dc));
        }
        let skill = aid.skill.ok_or_else(missing)?.saturating_add(own);
        let rolled = self.roll(index, "check", &dice)?;
        let working =
            if modifier == 0 { String::new() } else { format!(" (a skill of {skill}, {modifier:+} for this wound)") };
        self.say(format!("Rolled {rolled}, needing {} or less{working}", skill.saturating_add(modifier)));
        Ok(skill.saturating_sub(rolled))
    }

    fn roll(&mut self, index: usize, name: &str, dice: &Dice) -> Result<i64> {
        self.rolls_for(index);
        let creature = &self.campaign.creatures[index];
        Scope::new(self.rules, creature.ruling_pack(self.rules), creature, &Tally::default()).roll(
            name,
            dice,
            Purpose::Amount,
            self.dice,
        )
    }
}
