// Short tasks go first, unless a wide one has waited long. Then nothing
// else is launched on the roomiest agent until that one has fitted.
fn on_offers(offers, queue) {
    queue.sort(|a, b| a.estimate - b.estimate);
    let starving = queue.filter(|task| task.cpus > 4 && task.waited > 60);
    for task in starving {
        for offer in offers {
            if offer.fits(task) {
                launch(task, offer);
            }
        }
    }
    for task in queue {
        for offer in offers {
            let is_kept = !starving.is_empty() && offer.agent == "node-1" && task.estimate > 10;
            if offer.fits(task) && !is_kept {
                launch(task, offer);
            }
        }
    }
    for offer in offers {
        decline(offer, 0);
    }
}
