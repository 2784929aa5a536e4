"""Several things may have something to say at once, and some of it is not for the class."""

from losslab.core.i18n.language import Message
from losslab.gui.state.notices import Offer

from .support import offers


def test_a_routine_notice_wipes_neither_an_alarm_nor_an_offer(app):
    notices, accepted = app.model.intents.notices, []
    notices.say(Message("First."))
    notices.say(Message("Second."))
    assert app.status == "Second."
    notices.say(Message("Shall I?"), Offer(Message("Yes"), lambda: accepted.append(True)))
    app.model.intents.refuse(Message("The disk failed."), "disk")
    notices.say(Message("Third."))
    assert app.status == "The disk failed. Shall I? Third."
    app.click(offers(app)["Yes"])
    assert (app.status, accepted) == ("The disk failed. Third.", [True])


def test_the_next_action_takes_away_a_refusal_but_not_a_failure(app):
    app.model.intents.refuse(Message("The disk failed."), "disk")
    app.model.intents.refuse(Message("Not that."))
    app.press("3", "Right", "Ctrl+N")
    assert app.status == "The disk failed."
    app.click(app.workspace.status.dismiss)
    assert app.workspace.status.notice is None


def test_the_offer_of_unsaved_work_waits_until_the_class_cannot_see_it(app, launch):
    app.press("3")
    app.close()
    app = launch("lesson", present=True, size=None)
    for key in ("Home", "PgDown", "PgDown", "PgDown"):
        assert (app.workspace.status.notice, offers(app)) == (None, {})
        app.press(key)
    app.press("Esc")
    app.click(offers(app)["Restore"])
    assert app.experiment.cost.name == "hinge"
