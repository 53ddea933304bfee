//! The operations for listing and reading samples, and the caller's queue and bookmark.

use errata_core::Filter;
use errata_core::places::PlacesView;
use errata_core::review::{
    Attribute, Bookmark, DayOfWork, FirstPage, Listed, Overview, Query, Queue, QueueEvent, QueuePage, Row, SampleView,
    WorkRequest,
};
use errata_metrics::diff::Piece;

use super::SampleRequest;
use crate::queue::OpenedQueue;

requests! {
    QueueRequest { query: Query, sample: Option<String>, page_size: usize }
    QueuePageRequest { queue: u32, start: usize, count: usize }
    QueuePositionRequest { queue: u32, sample: String }
    NextOpenRequest { queue: u32, position: Option<usize> }
    NextScreenRequest { queue: u32, after: usize, size: usize }
    QueueEventRequest { queue: u32, sample: String, sighting: QueueEvent }
    RowsRequest { ids: Vec<String>, run: Option<String>, #[ts(optional)] judge: Option<String> }
    PlacesRequest { id: String, region: Option<String>, typed: Option<String> }
    TextsRequest { left: String, rights: Vec<String>, #[ts(optional)] by_word: Option<bool> }
}

operations! { caller, job:
    #[kind = Read(Plain), host = [], role = Reviewer]
    overview(() => ()) -> Overview {
        let mut overview = caller.interactive()?.overview().await?;
        if caller.guest_name().is_some() {
            overview.path.clone_from(&overview.name);
        }
        Ok(overview)
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    attributes(() => ()) -> Vec<Attribute> { caller.session.open_workspace()?.attributes(&job).await }

    /// The request is how many minutes the person's clock is ahead of UTC.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    days_of_work(minutes => i32) -> Vec<DayOfWork> { caller.workspace()?.days_of_work(minutes, &job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    samples_worked_on(request => WorkRequest) -> Vec<String> {
        caller.workspace()?.samples_worked_on(&request, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    parse_filter(written => String) -> Filter { written.parse::<Filter>() }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    list(query => Query) -> Vec<Listed> { caller.workspace()?.list(&caller.allowed(query, &job).await?, &job).await }

    /// The ids of `list`, and nothing else.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    ids(query => Query) -> Vec<String> {
        Ok(caller.workspace()?.list(&caller.allowed(query, &job).await?, &job).await?.into_iter().map(|listed| listed.id).collect())
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    first_page(query => Query) -> FirstPage {
        let counts_the_audit = query.queue == Queue::Audit && query.limit == Some(0);
        caller.workspace()?.first_page(&if counts_the_audit { query } else { caller.allowed(query, &job).await? }, &job).await
    }

    /// Fixes a queue's samples and order for reviewing, and closes this caller's earlier queue.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    open_queue(QueueRequest { query, sample, page_size } => QueueRequest) -> OpenedQueue {
        caller.open_queue(&caller.allowed(query, &job).await?, sample.as_deref(), page_size, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    queue_page(QueuePageRequest { queue, start, count } => QueuePageRequest) -> QueuePage {
        caller.queue(queue).await?.page(&caller.interactive()?, start, count, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    queue_position(QueuePositionRequest { queue, sample } => QueuePositionRequest) -> Option<usize> {
        caller.queue(queue).await?.position_of(&caller.interactive()?, &sample, &job).await
    }

    /// The position of the first entry that is not done after this one, else before it. People who work through one
    /// queue at the same time are given different entries.
    #[kind = Read(Plain), host = [], role = Reviewer]
    next_open(NextOpenRequest { queue, position } => NextOpenRequest) -> Option<usize> {
        let deal = caller.deal().await?;
        caller.queue(queue).await?.next_open(&caller.interactive()?, position, &deal, &job).await
    }

    /// For the sheet of samples among other people: where the next screen starts that has work and nobody else on it.
    #[kind = Read(Plain), host = [], role = Reviewer]
    next_free_screen(NextScreenRequest { queue, after, size } => NextScreenRequest) -> Option<usize> {
        let deal = caller.deal().await?;
        caller.queue(queue).await?.next_free_screen(&caller.interactive()?, after, size, &deal, &job).await
    }

    #[kind = Write, host = [], role = Reviewer]
    note_in_queue(QueueEventRequest { queue, sample, sighting } => QueueEventRequest) -> () {
        caller.queue(queue).await?.note(&sample, sighting);
        Ok(())
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    rows(request => RowsRequest) -> Vec<Row> {
        caller.blinded(caller.interactive()?.rows(&request.ids, request.run.as_deref(), request.judge.as_deref()).await?).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    sample(request => SampleRequest) -> SampleView { caller.blinded(caller.interactive()?.sample(&request.id).await?).await }

    /// Where the words of `typed` are on the image. Null means the stored label, or the region's text.
    #[kind = Read(Plain), host = [], role = Reviewer]
    places(PlacesRequest { id, region, typed } => PlacesRequest) -> PlacesView {
        caller.interactive()?.places(&id, region.as_deref(), typed.as_deref()).await
    }

    /// The diff of `left` against each of `rights`.
    #[kind = Read(Pure), host = [], role = Reviewer]
    diffs(texts => TextsRequest) -> Vec<Vec<Piece>> {
        caller.interactive()?.text_diffs(&texts.left, &texts.rights, texts.by_word == Some(true)).await
    }

    /// Where this caller left off reviewing. The first answer is the sample that was asked for at launch, if one was.
    #[kind = Read(Plain), host = [], role = Reviewer]
    bookmark(() => ()) -> Option<Bookmark> {
        match caller.session.take_launch_sample() {
            Some(sample) => Ok(Some(Bookmark { query: Query::default(), sample: Some(sample) })),
            None => caller.interactive()?.bookmark(caller.guest_name()).await,
        }
    }

    #[kind = Write, host = [], role = Reviewer]
    set_bookmark(bookmark => Bookmark) -> () { caller.interactive()?.set_bookmark(caller.guest_name(), &bookmark).await }
}
