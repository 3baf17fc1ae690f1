// Each task goes to the first offer that has room for it.
fn on_offers(offers, queue) {
    for task in queue {
        for offer in offers {
            if offer.fits(task) {
                launch(task, offer);
                break;
            }
        }
    }
}
