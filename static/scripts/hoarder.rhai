// It keeps every offer that it cannot use, in case work
// comes later. See what that does to other frameworks.
fn on_offers(offers, queue) {
    for offer in offers {
        for task in queue {
            if offer.fits(task) {
                launch(task, offer);
            }
        }
        hold(offer);
    }
}
