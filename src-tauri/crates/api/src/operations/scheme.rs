//! The operations for the scheme and the runs.

use errata_core::edits::{NewCategory, NewTag, RunChange};
use errata_core::scheme::{SchemeChoice, built_in_schemes};
use errata_metrics::comparison::ComparisonRules;

requests! {
    RunRequest { run: String }
    SchemeRequest { scheme: String }
}

operations! { caller, job:
    #[kind = Read(Pure), host = [], role = Reviewer]
    schemes(() => ()) -> Vec<SchemeChoice> { Ok(built_in_schemes()) }

    #[kind = Job, host = [Files], role = Curator]
    set_scheme(request => SchemeRequest) -> () {
        caller.require_owner_if(built_in_schemes().iter().all(|built_in| built_in.id != request.scheme))?;
        caller.workspace()?.set_scheme(&caller.author(), &request.scheme, &job).await
    }

    #[kind = Write, host = [], role = Curator]
    add_category(category => NewCategory) -> () {
        caller.workspace()?.add_category(&caller.author(), &category, &job).await
    }

    #[kind = Write, host = [], role = Curator]
    add_tag(tag => NewTag) -> () { caller.workspace()?.add_tag(&caller.author(), &tag, &job).await }

    #[kind = Job, host = [], role = Curator]
    set_graphemes(graphemes => bool) -> () { caller.workspace()?.set_graphemes(&caller.author(), graphemes, &job).await }

    #[kind = Job, host = [], role = Curator]
    set_comparison(rules => ComparisonRules) -> () {
        caller.workspace()?.set_comparison(&caller.author(), &rules, &job).await
    }

    #[kind = Write, host = [], role = Curator]
    change_run(change => RunChange) -> () { caller.workspace()?.change_run(&caller.author(), &change, &job).await }

    #[kind = Job, host = [], role = Curator]
    remove_run(request => RunRequest) -> () {
        caller.workspace()?.remove_run(&caller.author(), &request.run, &job).await
    }

    #[kind = Job, host = [], role = Curator]
    judge_by_rules(request => RunRequest) -> () {
        caller.workspace()?.judge_by_rules(&caller.author(), &request.run, &job).await
    }
}
