//! The GM's campaigns, and the line above the fight that says what needs saying about the open one.

use super::controls::{field, required_field};
use super::layout;
use crate::Rules;
use crate::app::{App, Snapshot};
use crate::campaign::Status;
use crate::clock::{DAY, count};
use crate::report::capitalized;
use crate::web::Shared;
use crate::web::campaigns::Sample;
use crate::web::host::{BackupState, Keeping, Listing};
use axum::extract::State;
use maud::{Markup, html};
use serde_json::json;

pub(in crate::web) async fn page(State(screen): Shared) -> Markup {
    // This page must be drawn even when the open campaign cannot be read, since it is the way to another.
    let rules = screen.with_app(App::rules);
    let (open, keeping) = (screen.host.open_campaign(), screen.host.keeping());
    let is_editable = !matches!(keeping, Keeping::Folder(_));
    let others: Vec<Listing> = screen.host.campaigns().into_iter().filter(|other| other.id != open.id).collect();
    let content = html! {
        div #live .column {
            section #open .panel {
                h2 { "Open now: " bdi { (open.name) } }
                @match &rules {
                    Ok(rules) => {
                        p { "Rules: " (rules.main().title) ". " (last_backup(&open)) }
                        div.row { (backup_link()) @if is_editable && !open.is_sample { (edit(&open)) } }
                    },
                    Err(error) => {
                        p.urgent { (capitalized(&error.to_string())) "." }
                        @if is_editable { div.row { (edit(&open)) } }
                    },
                }
                p.hint { (where_kept(&keeping)) }
            }
            section #other-campaigns .panel hidden[others.is_empty()] {
                h2 { "Other campaigns" }
                @for other in &others { (listed(other, is_editable)) }
            }
            (new_campaign())
        }
    };
    layout::gm_page("Campaigns", "api/events", content)
}

fn listed(campaign: &Listing, is_editable: bool) -> Markup {
    html! {
        div.row.campaign id={ "campaign-" (campaign.id) } {
            p.grow { strong { bdi { (campaign.name) } } br; span.hint { (last_backup(campaign)) } }
            form data-post="campaigns/open" data-with=(json!({ "id": campaign.id })) data-then="./" {
                button.primary aria-label={ "Open " (campaign.name) } { "Open" }
            }
            @if is_editable { (edit(campaign)) }
        }
    }
}

fn edit(Listing { id, name, .. }: &Listing) -> Markup {
    let warning = format!("Delete “{name}” for good? Only a backup can bring it back.");
    html! {
        details.edit-campaign {
            summary { "Rename or delete" }
            form.row data-post="campaigns/rename" data-with=(json!({ "id": id })) data-then="campaigns" {
                (field("Name", html! { input name="name" value=(name) autocomplete="off" required; }))
                button { "Rename" }
            }
            form data-post="campaigns/delete" data-with=(json!({ "id": id })) data-confirm=(warning) data-then="campaigns" {
                button aria-label={ "Delete " (name) } { "Delete" }
            }
        }
    }
}

fn new_campaign() -> Markup {
    let rules = Rules::built_in();
    html! {
        section #new-campaign .panel {
            h2 { "Another campaign" }
            form data-post="campaigns/new" data-then="./" {
                p.error role="alert" data-error {}
                div.row {
                    (required_field("Name", "name", "Tuesday game"))
                    (field("Rules", html! {
                        select name="rules" { @for pack in rules.packs() { option value=(pack.id) { (pack.title) } } }
                    }))
                    button.primary { "Start it" }
                }
            }
            form data-upload="campaigns/restore" data-then="./" {
                p.error role="alert" data-error {}
                div.row {
                    (field("Or a backup, from any device", html! { input name="backup" type="file" accept=".json" required; }))
                    button { "Open the backup" }
                }
            }
            div.row { (sample_button()) }
        }
    }
}

pub(super) fn sample_button() -> Markup {
    html! { button data-post="campaigns/sample" data-then="./" { "Try a sample fight" } }
}

fn backup_link() -> Markup {
    html! { a.button href="api/backup" download { "Download a backup" } }
}

fn last_backup(campaign: &Listing) -> String {
    let Some(BackupState { age, changes_since, .. }) = campaign.backup else { return String::new() };
    let when = match age {
        None => return "Never backed up.".into(),
        Some(..3600) => "less than an hour".into(),
        Some(age @ ..DAY) => count((age / 3600) as usize, "hour"),
        Some(age) => count((age / DAY) as usize, "day"),
    };
    format!("Last backed up {when} ago, with {} since.", count(changes_since as usize, "change"))
}

fn where_kept(keeping: &Keeping) -> String {
    match keeping {
        Keeping::Folder(folder) => format!(
            "Each campaign is a file in {folder}. Commands, and the next start of the server, use another only if it \
             is named with --campaign."
        ),
        Keeping::Persistent => "Campaigns are kept in this browser, on this device. It has promised to keep them \
                                until you clear its data."
            .into(),
        Keeping::Evictable => "Campaigns are kept in this browser, on this device. It has not promised to keep them, \
                               and a private window forgets them when it closes, so take a backup after each game."
            .into(),
        Keeping::Full => "This browser has no room to store more. All that you were shown is safe, but nothing new \
                          can be done until you free some space or delete a campaign."
            .into(),
        Keeping::Memory => {
            "This browser is storing nothing, so closing or reloading this tab loses the campaign.".into()
        }
    }
}

/// The `#notice` above the fight, which is empty nearly always.
pub(in crate::web) fn notice(snapshot: &Snapshot, status: &Status, open: &Listing, keeping: &Keeping) -> Markup {
    let is_between_fights = status.order.is_empty();
    html! {
        aside #notice aria-label="Storage" {
            @if *keeping == Keeping::Full || (*keeping == Keeping::Memory && !open.is_sample) {
                p.urgent role="alert" { (where_kept(keeping)) }
                (backup_link())
            } @else if open.is_sample {
                (sample_notice(snapshot))
            } @else if is_between_fights && open.backup.as_ref().is_some_and(|backup| backup.is_due) {
                p { "Much has happened, and browsers do lose data. " (last_backup(open)) }
                (backup_link())
                button data-post="campaigns/postpone-backup" data-tell="You will be reminded later" { "Later" }
            } @else if *keeping == Keeping::Evictable && snapshot.last.is_none() {
                // No page can tell that its window is private, so this is said before there is anything to lose.
                p.hint { "Your campaign is kept in this browser. A private window forgets it when it closes." }
            }
        }
    }
}

fn sample_notice(snapshot: &Snapshot) -> Markup {
    let sample = Sample::built_in();
    let is_untouched = snapshot.last.as_ref().is_some_and(|last| last.number == sample.set_up.len() as u64);
    html! {
        p { "A sample fight. Nothing here touches your own campaigns, or is kept." }
        @if is_untouched { button.primary data-act=(sample.first_blow) { (sample.invitation) } }
        button data-post="campaigns/open" data-then="./" { "Leave the sample" }
    }
}
