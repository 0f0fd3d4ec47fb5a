//! The odds of any table, as charts.

use super::blow_forms::{blow_facts, victim_facts};
use super::controls::{checkbox, field, packs_in_play, table_label, text_field};
use super::layout;
use crate::error::Result;
use crate::odds::{Comparison, Query};
use crate::report::PackReport;
use crate::web::Shared;
use crate::web::reply::Body;
use axum::extract::State;
use maud::{Markup, PreEscaped, html};

pub(super) async fn page(State(server): Shared) -> Result<Markup> {
    let (packs, comparisons) = server
        .with_rules(|rules| {
            let packs = packs_in_play(rules, rules.main());
            let of_pack = |pack: &PackReport| Comparison::all(rules.ruling_for(&pack.id), rules);
            let comparisons: Vec<_> = packs.iter().map(of_pack).collect();
            Ok((packs, comparisons))
        })
        .await?;
    let content = html! {
        div.workbench {
            form.panel data-show="parts/odds" data-into="odds" {
                h2 { "How deadly is it?" }
                @for (index, pack) in packs.iter().enumerate() {
                    fieldset.checks.even {
                        legend { (pack.title) }
                        @for (place, table) in pack.tables.iter().enumerate() {
                            label.check title=(table.title) {
                                input type="checkbox" name="tables[]" value=(table.id) data-pack=(pack.id) checked[index + place == 0];
                                (table_label(&table.id))
                            }
                        }
                    }
                }
                div.fields {
                    (field("Weapon damage", html! { input name="damage" value="1d8+2" autocomplete="off" autocapitalize="off"; }))
                    (field("Victim's HP", html! { input name="victim" data-pair="hp" type="number" placeholder="20"; }))
                    (field("Blows, one a round", html! { input name="hits" type="number" min="1" placeholder="1"; }))
                    (field("Rounds untreated", html! { input name="rounds" type="number" min="0" value="10"; }))
                }
                (blow_facts(&packs))
                (checkbox("Skip the chance roll or save", "certain"))
                details { summary { "More about the victim" } (victim_facts(&packs, |fact| &*fact.name != "hp")) }
                @for (pack, comparisons) in packs.iter().zip(&comparisons) {
                    fieldset data-for-pack=(pack.id) aria-label="What to compare" {
                        div.fields.wide {
                            (field("Compare by", comparison_choice(comparisons)))
                            (text_field("Its values (optional)", "values", "5,10 or 10..60"))
                        }
                    }
                }
                p.error role="alert" data-error {}
                button.primary { "Work out the odds" }
            }
            div #odds aria-live="polite" {
                p.hint.placeholder { "Exact chances of death, of each condition and of each row. Tick several tables, or choose something to compare by, to see them side by side." }
            }
        }
    };
    Ok(layout::gm_page("Odds", "api/events", content))
}

fn comparison_choice(comparisons: &[Comparison]) -> Markup {
    html! {
        select name="vary" data-carries {
            option value="" { "Nothing" }
            @for group in comparisons.chunk_by(|one, next| one.group == next.group) {
                optgroup label=(group[0].group) {
                    @for comparison in group { option value=(comparison.name) { (comparison.label) } }
                }
            }
        }
    }
}

pub(super) async fn charts(State(server): Shared, Body(query): Body<Query>) -> Result<Markup> {
    let odds = server.with_rules(move |rules| query.explained(rules)).await?;
    Ok(html! {
        h2 { @if odds.estimated_from.is_some() { "Estimated odds" } @else { "Exact odds" } }
        @if let Some(trials) = odds.estimated_from {
            p.caveat { "The exact odds would take too long, so the question was played " (trials) " times. Each ± spans a 95% interval." }
        }
        @for sentence in &odds.ignored { p.caveat { (sentence) } }
        div.charts {
            @for (title, svg) in &odds.charts {
                figure.panel {
                    figcaption {
                        h3 { (title) @if odds.estimated_from.is_some() { " (estimate)" } }
                        p.hint { (odds.question) }
                    }
                    // A chart escapes its own text.
                    (PreEscaped(svg))
                }
            }
        }
        @for note in &odds.notes { p.hint { (note) } }
    })
}
