// The shortest tasks go first, wherever they fit.
fn on_offers(offers, queue) {
    queue.sort(|a, b| a.estimate - b.estimate);
    for task in queue {
        for offer in offers {
            if offer.fits(task) {
                launch(task, offer);
                break;
            }
        }
    }
}
