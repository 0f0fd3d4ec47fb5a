//! Every key of the pack format, with its shape and meaning. The loader and the JSON Schema both read this list.

/// A key, what it holds, and what it means.
pub(crate) struct Key(pub &'static str, pub Shape, pub &'static str);

pub(crate) enum Shape {
    Text,
    Flag,
    Integer,
    /// A number, or dice in quotes.
    Amount,
    /// One text, or a list of them.
    Texts,
    Amounts,
    /// A flag, a number or a text.
    Plain,
    OneOf(&'static [&'static str]),
    Section(&'static [Key]),
    List(&'static [Key]),
    /// Entries under names that the pack's author chooses.
    Named(&'static Shape),
    /// An amount, or a list of cases.
    Cases,
    Effects,
}

use Shape::*;

const LABEL: Key = Key("label", Text, "How it is shown");
const HELP: Key = Key("help", Text, "One line that says what it is");
const RULING: Key = Key("ruling", Text, "The reading of the rules that this rests on, shown when the table is printed");
const SIDE: Key =
    Key("side", Text, "Where the blow lands: left, right, primary, secondary, or \"left on 1-4 of 1d10\"");
const AT: Key = Key("at", Text, "The part that the blow lands on, such as \"chest\" or \"primary arm\"");
const HEALS: Key =
    Key("heals", Texts, "What heals the wound: times, cures, \"csw within 1 hour\", \"never\", or a grade");

const AKA: Key = Key("aka", Texts, "Other names that a GM may call it by");
const RESTORES: Key = Key("restores", Amount, "Hit points restored: dice, or \"all\"");
const WHEN: Key = Key(
    "when",
    OneOf(&["turn starts", "turn ends", "acts", "takes damage", "drops to 0", "short rest", "long rest"]),
    "It happens each time that this does",
);

pub(super) const PACK: &[Key] = &[
    Key("format", Integer, "The version of the pack format: 1, or left out"),
    Key("title", Text, "The pack's name, for people"),
    Key("about", Text, "What the pack is for"),
    Key("credit", Text, "Whose rules these are, and the game they were written for"),
    Key("extends", Text, "A pack to start from. This one then replaces only what it restates"),
    Key("follows", Text, "A pack whose rules and terms these tables use. Unlike extends, it leaves that pack as it is"),
    Key("omit", Texts, "Inherited entries that this pack does without, such as \"cures.clw\""),
    Key("rules", Section(RULES), "What holds for every creature and wound of this pack"),
    Key("settings", Named(&Section(SETTING)), "Figures that a GM can change with --setting"),
    Key("facts", Named(&Section(FACT)), "What can be said of a creature"),
    Key("blow", Named(&Section(FACT)), "What can be said of a blow"),
    Key("conditions", Named(&Section(CONDITION)), "States that a creature can be in"),
    Key("modifiers", Named(&Section(MODIFIER)), "Kinds of roll that a modifier can apply to"),
    Key("parts", Named(&Section(PART)), "Parts of the body"),
    Key("cures", Named(&Section(CURE)), "Spells and items that heal"),
    Key("bleeds", Named(&Section(BLEED)), "Grades of bleeding"),
    Key("grades", Named(&Texts), "Grades of wound, each with what heals it"),
    Key("values", Named(&Cases), "Numbers or dice that depend on the facts"),
    Key("breaks", Section(BREAKS), "Rest and recovery by break level"),
    Key("checks", Named(&Section(CHECK)), "Saves and other rolls against a DC"),
    Key("dying", Section(DYING), "Death saves at 0 hit points"),
    Key("triggers", Named(&Section(TRIGGER)), "What happens to every creature of this pack at certain moments"),
    Key("tables", Named(&Section(TABLE)), "The tables, by id"),
];

pub(super) const RULES: &[Key] = &[
    Key("scale", OneOf(&["d20", "percent"]), "What modifiers are points of"),
    Key("down", Text, "When a creature is down, such as \"hp <= 0\""),
    Key("dead", Text, "When a creature dies, such as \"hp <= death_at\""),
    Key("when_down", Texts, "Conditions of a creature that is down"),
    Key("when_dead", Texts, "Conditions of a dead creature"),
    Key("ladder", Texts, "Cures from the weakest to the strongest; a stronger one always suffices"),
    Key("initiative", Amount, "The roll for a place in the turn order"),
    Key("first_aid", Amount, "The roll that must be at or under the helper's skill"),
    Key("heals", Texts, "What heals a wound whose row does not say"),
    Key("bleeds_until", Texts, "What stops a bleed whose row does not say"),
    Key("lost_until", Texts, "What restores a lost part whose row does not say"),
    Key("ordinary_hit", Text, "A table that every ordinary hit goes through"),
    Key("first_aid_dc", Integer, "Makes First Aid a roll plus a bonus against this DC"),
    Key("first_aid_label", Text, "What the game calls First Aid"),
    Key("injury_roll", Text, "The name of the roll that a blow's modifier is added to"),
    Key("hp_floor", Integer, "The fewest hit points that a creature can have"),
    Key("long_rest", Section(LONG_REST), "What a long rest does, in place of rest_hp"),
    Key("damage_types", Texts, "The types of damage"),
    Key("bloodless", Text, "Who does not bleed, such as \"kind = undead\""),
];

pub(super) const LONG_REST: &[Key] = &[RESTORES, Key("ends_temp_hp", Flag, "Temporary hit points are lost")];

pub(super) const CHECK: &[Key] = &[
    LABEL,
    Key("dice", Amount, "What is rolled; 1d20 if left out"),
    Key("bonus", Amount, "What the creature adds, such as \"(con - 10) / 2\""),
    Key(
        "passes",
        OneOf(&["over", "under"]),
        "Whether dice and bonus must reach the DC, or the dice be at or under DC and bonus",
    ),
    Key("dc", Amount, "The DC where nothing gives another"),
    Key("roll", Text, "The name of its roll; \"save\" if left out"),
    Key("modifiers", Text, "The kind of roll whose modifiers bear on it"),
];

pub(super) const DYING: &[Key] = &[
    Key("check", Text, "The check that is made as each turn starts"),
    Key("successes", Integer, "How many passes make the creature stable"),
    Key("failures", Integer, "How many failures kill it"),
    Key("fumble", Integer, "Dice that show this or less fail twice"),
    Key("revives_on", Integer, "Dice that show this or more restore 1 hit point"),
    Key("critical_failures", Integer, "How many failures a critical hit counts as"),
    Key("wakes_after", Text, "When a stable creature regains 1 hit point"),
];

pub(super) const TRIGGER: &[Key] =
    &[LABEL, WHEN, Key("if", Text, "A test that is made each time"), Key("effects", Effects, "What happens")];

pub(super) const SETTING: &[Key] = &[
    Key("default", Plain, "A number, a time such as \"4 weeks\", true or false, or one of its choices"),
    Key("choices", Texts, "The words that it can be, in order"),
    Key("min", Integer, "The least that a GM can set it to"),
    HELP,
];

pub(super) const FACT: &[Key] = &[
    Key(
        "type",
        OneOf(&["flag", "number", "stat", "choice", "table", "dice", "words", "text"]),
        "A stat is a number that wounds can lower",
    ),
    Key("choices", Texts, "The words of a choice, in order"),
    Key("default", Plain, "Its value when it is not given"),
    Key("otherwise", Text, "Words for a flag that is not set, such as \"right-handed\""),
    Key("at_a_glance", Flag, "The GM screen shows it beside a creature's name"),
    Key(
        "reads",
        Texts,
        "How a test of a flag reads when it is set and when it is not: \"it wears a helm\", \"it wears no helm\"",
    ),
    LABEL,
    HELP,
];

pub(super) const CONDITION: &[Key] = &[
    LABEL,
    HELP,
    Key("implies", Texts, "Conditions that come with it"),
    Key("hides", Texts, "Conditions that it overrules"),
    Key("held_by", Texts, "Conditions that keep it from ending by itself"),
    Key("down", Flag, "It puts the creature down"),
    Key("stops_action", Flag, "The creature cannot act freely"),
    Key("idle", Flag, "The creature has nothing to do or decide, so Next turn passes over it"),
    Key("acts_first", Flag, "The creature goes first in each round"),
    Key("boon", Flag, "It is an advantage"),
    Key("until", Texts, "When it ends, if the row does not say"),
    Key("until_label", Text, "Words for its usual end, if it can also be shaken off, such as \"it stands up\""),
    AKA,
    Key("effects", Effects, "Modifiers, changes to stats and triggers that hold while it does; level is its level"),
    Key("levels", Integer, "Each cause adds a level, up to this"),
    Key("dies_at", Integer, "The level that kills"),
    Key("one_level_at_a_time", Flag, "A rest or a cure takes off only one level"),
    Key("durations_add", Flag, "A second cause lasts on from the end of the first"),
    Key("ends", Texts, "Conditions that it ends"),
    Key("resists", Texts, "Types of damage that it halves, or \"all\""),
    Key("immune", Texts, "Conditions and types of damage that it keeps off"),
];

pub(super) const MODIFIER: &[Key] = &[LABEL, Key("within", Text, "The wider kind of roll whose modifiers also count")];

pub(super) const PART: &[Key] = &[
    Key("of", Text, "The part that it belongs to, and is lost with"),
    Key("paired", Flag, "There is a left and a right"),
    Key("limb", Flag, "When lost or useless, it holds nothing and cannot attack"),
    Key("absent_if", Text, "The bodies that never had it, such as \"body = snake\". They skip its loss"),
    Key("stand_ins", List(STAND_IN), "What other bodies have in its place; the first that fits is used"),
    Key("count", Integer, "How many there are, for teeth and the like"),
    Key("both", Text, "The condition of a creature that can use neither of the pair"),
];

pub(super) const STAND_IN: &[Key] =
    &[Key("if", Text, "The bodies that have it, such as \"body = winged\""), Key("is", Text, "The part")];

pub(super) const CURE: &[Key] = &[
    LABEL,
    HELP,
    RESTORES,
    Key("magic", Flag, "It ends what waits for any magic; true if left out"),
    Key("ends", Texts, "Conditions, of which it ends the first that its patient has"),
    Key("ends_all", Flag, "It ends every one of them"),
    Key("stabilises", Flag, "It makes a dying creature stable"),
    Key("counts_as", Text, "The cure that it equals when treating a wound"),
    AKA,
    Key("specialist", Section(SPECIALIST), "What it counts as when a specialist casts it"),
];

pub(super) const SPECIALIST: &[Key] =
    &[Key("rank", Integer, "The least rank needed"), Key("counts_as", Text, "The cure that it then equals")];

pub(super) const BLEED: &[Key] = &[
    Key("amount", Amount, "Hit points lost each time"),
    Key("times", Amount, "Multiplies the amount; worked out when the bleed starts"),
    Key("every", Text, "How often; \"1 round\" if left out"),
    Key("until", Texts, "What stops it"),
    Key("stops_if", Text, "A save made after each loss, such as \"d20 >= save\""),
    Key("eases", List(EASING), "Treatments that lessen it; the first that fits is used"),
];

pub(super) const EASING: &[Key] =
    &[Key("by", Text, "A cure, \"aid\" or \"aid at -4\""), Key("to", Text, "The grade that it becomes")];

pub(super) const CASE: &[Key] = &[
    Key("if", Text, "When this case applies; the last has none"),
    Key("is", Amount, "The value"),
    Key("reads", Text, "For a value that is 1 or 0: this case in words, such as it has bones"),
];

pub(super) const BREAKS: &[Key] = &[
    Key("rest_days", Amounts, "Days of rest, from level 1 up"),
    Key("recovery", Amount, "Recovery is the rest multiplied by this, less the bonus"),
    Key("recovery_bonus", Amount, "Taken off the multiplier, which stays at least 1"),
    Key("withstands", Text, "The check that lets a day's exertion do no harm"),
    Key("cure", Text, "The cure that ends both rest and recovery"),
];

pub(crate) const TABLE: &[Key] = &[
    Key("title", Text, "The table's name, for people"),
    Key("dice", Amount, "What picks a row: dice, a fact such as \"hp\", or a value"),
    Key("roll", Text, "The name of that roll; \"roll\" if left out"),
    Key("effects", Effects, "What happens before a row is picked"),
    Key("rows", List(ROW), "The rows"),
    Key("type", Text, "The type of the damage of a blow that starts here"),
    Key("weapon_dice", Integer, "How many times such a blow rolls its weapon's dice; its bonus is added once"),
    Key("critical", Flag, "Such a blow is a critical hit, and no fumble or the like; true if left out"),
    Key("start", Flag, "List it as a table to start from, even though another leads to it"),
    Key("overlaps", Flag, "Rows are meant to overlap, and all that match apply"),
    Key("spare_rows", Flag, "Rows that the dice cannot reach are meant"),
    Key("replace", Flag, "Discard the table of this id in the pack that is extended"),
    RULING,
];

pub(crate) const ROW: &[Key] = &[
    Key("range", Amount, "The totals that pick it: 7, \"01-05\", \"13+\", \"-9 to -5\" or \"-10 or less\""),
    Key("name", Text, "A few words to list the wound under"),
    Key("text", Text, "A line of narration"),
    Key("if", Text, "Where this fails, the table is rolled again without the row"),
    Key("like", Amount, "The range of a row to copy. Keys given here replace its own, and effects are added"),
    Key("values", Named(&Amount), "Names that the effects use, which a copy can change"),
    SIDE,
    AT,
    HEALS,
    Key("effects", Effects, "What happens"),
    RULING,
];

/// The keys that say what an effect does, each with the further keys that only it takes.
pub(crate) const DEEDS: &[(&str, &[&str])] = &[
    ("damage", &["times", "type"]),
    ("weapon", &[]),
    ("regain", &[]),
    ("temp_hp", &[]),
    ("max_hp", &[]),
    ("ends", &[]),
    ("multiply", &["dice_only", "drains"]),
    ("ignore_armor", &[]),
    ("hp", &[]),
    ("dies", &[]),
    ("bleed", &["roll_once"]),
    ("stat", &["by", "times", "at_most"]),
    ("modifier", &["by", "each_roll"]),
    ("condition", &["levels"]),
    ("part", &["is", "count"]),
    ("item", &["is", "from", "check", "unskilled", "blocks_healing"]),
    ("set", &["to"]),
    ("at", &[]),
    ("side", &[]),
    ("heals", &[]),
    ("break", &["assumed"]),
    ("table", &[]),
    ("self_inflicted", &["dealing"]),
    ("note", &[]),
];

pub(crate) const EFFECT: &[Key] = &[
    Key("damage", Amount, "Extra damage, never multiplied or reduced by armour"),
    Key("multiply", Integer, "Multiplies the weapon's damage, replacing any earlier multiplier"),
    Key(
        "weapon",
        OneOf(&["max", "half", "again", "die"]),
        "The weapon's damage is its highest, is halved, has its dice rolled once more, or has one more die",
    ),
    Key("regain", Amount, "Hit points that come back"),
    Key("temp_hp", Amount, "Temporary hit points; the larger amount stands"),
    Key("max_hp", Amount, "A change to the maximum of hit points, such as -5 or \"-50%\""),
    Key("ends", Texts, "Conditions to end"),
    Key("ignore_armor", Flag, "Armour does not reduce this blow"),
    Key("hp", Amount, "Hit points fall to this, unless the damage took them lower"),
    Key("dies", Flag, "Death, at once"),
    Key("bleed", Amount, "Hit points lost each round, or a grade of bleeding"),
    Key("stat", Text, "A stat to change, with by, times or at_most"),
    Key("modifier", Texts, "Kinds of roll to modify, with by"),
    Key("condition", Texts, "Conditions to impose"),
    Key("part", Text, "A part to harm, with is; \"site\" is where the blow landed"),
    Key("item", Text, "An item that something happens to, with is"),
    Key("set", Text, "A flag to change, with to"),
    AT,
    SIDE,
    HEALS,
    Key("break", Integer, "The break level, which sets rest and recovery"),
    Key("table", Text, "A table to roll next"),
    Key("self_inflicted", Text, "The victim strikes itself, on the table that this fact names"),
    Key("note", Text, "Something for the GM to read and rule on"),
    Key("times", Amount, "With damage, a multiplier. With stat, a fraction such as \"2/3\""),
    Key("dice_only", Flag, "Multiply the weapon's dice, and add its flat bonus once"),
    Key("drains", Text, "A stat that takes the weapon's damage before hit points do"),
    Key("type", Text, "The type of the damage, if not the blow's own"),
    Key("levels", Amount, "How many levels of the condition"),
    Key("each_roll", Flag, "The modifier's dice are rolled with each roll, and not just once"),
    Key("roll_once", Flag, "Roll the bleed once, and lose that much every time"),
    Key(
        "by",
        Amount,
        "Points to add; for a stat also \"-40%\", and for a modifier \"advantage\", \"disadvantage\" or \"fails\"",
    ),
    Key("at_most", Amount, "A cap, as a fraction of the base score"),
    Key("is", OneOf(&["useless", "broken", "severed", "destroyed", "dropped", "lost", "lodged"]), "What happens to it"),
    Key("count", Amount, "How many of the part, capped at what remains"),
    Key("from", Text, "The part that held the item"),
    Key("check", Integer, "Modifier to the First Aid skill when pulling a lodged item out"),
    Key("unskilled", Amount, "Damage from pulling a lodged item out without skill"),
    Key("blocks_healing", Flag, "The wound cannot heal while the item is lodged"),
    Key("to", Flag, "The flag's new value"),
    Key("assumed", Flag, "The break level is a guess, and is reported as one"),
    Key("dealing", Text, "The fact that holds the victim's own weapon damage"),
    Key("if", Text, "It happens only if this holds, such as \"helm\" or \"d100 <= 50\""),
    Key("unless", Text, "It happens only if this does not hold"),
    Key("roll", Text, "The name of the roll in if or unless; \"check\" if left out"),
    Key("save", Text, "It happens only if this check is failed"),
    Key("dc", Amount, "The DC of that save"),
    Key("half", Flag, "A passed save takes half the damage"),
    Key("passed", Effects, "Effects that happen if the save is passed"),
    WHEN,
    Key("every", Text, "It happens again and again, this often. A bleed does so each round if this is left out"),
    Key("suggested", Flag, "It happens only if the GM accepts it"),
    Key("on", OneOf(&["victim", "attacker"]), "Whom it lands on"),
    Key("for", Text, "How long it lasts: \"2 rounds\", \"1d6 hours\", \"next round\", \"1 attack\""),
    Key("until", Texts, "What ends it, whichever comes first: a cure, \"aid\", \"healed\", \"never\" and so on"),
    Key("after", Texts, "What starts it, if it does not start at once"),
    Key("then", Effects, "Effects that go with it, sharing its target and its end"),
    Key("else", Effects, "Effects that happen instead, when if or unless rules it out"),
];
