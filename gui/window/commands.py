"""Every command: its menu, its words, its keys and what it does."""

from collections.abc import Callable
from functools import partial

from losslab.core.data.dataset import Dataset
from losslab.core.i18n.keys import on_mac
from losslab.core.i18n.language import Message, tr
from losslab.core.runs.cost_list import COSTS
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import BUILT_IN_LESSONS
from losslab.core.scenes.scene import Scene
from losslab.gui.desktop import desktop_entry
from losslab.gui.presenting.clicker import BLANK_KEYS
from losslab.gui.state.model import Model, opening_scene
from losslab.gui.window import help_dialogs, submenus
from losslab.gui.window.clipboard_commands import clipboard_commands
from losslab.gui.window.main_window import Window
from losslab.gui.window.menus import Command, Folder, MenuEntry, Role, commands_in
from losslab.gui.window.stage_commands import stage_commands
from losslab.gui.window.top_bar import cost_choices


def file_commands(window: Window) -> list[MenuEntry]:
    files, model = window.files, window.model
    return [
        Command(
            "new", tr("New"), lambda: model.documents.start_afresh(opening_scene()), ("Ctrl+N",)
        ),
        Command("open", tr("Open…"), files.ask_to_open, ("Ctrl+O",)),
        submenus.recent(window),
        submenus.unsaved(window),
        submenus.examples(window),
        Command(
            "run_code",
            tr("Read and run this file’s code…"),
            model.classes.ask_about_unrun,
            enabled=lambda: model.classes.unrun,
        ),
        None,
        Command("save", tr("Save"), model.documents.save, ("Ctrl+S",)),
        Command("save_as", tr("Save as…"), files.save_as, ("Ctrl+Shift+S",)),
        None,
        Command("quit", tr("Quit"), window.close, ("Ctrl+Q",), role=Role.QuitRole),
    ]


def export_commands(window: Window) -> list[MenuEntry]:
    files, lecture = window.files, window.model.lecture
    copy_keys = () if on_mac() else ("Ctrl+C",)  # there, the Edit menu's Copy has the key
    return [
        Command("picture", tr("Export a picture…"), partial(files.export, "png"), ("Ctrl+E",)),
        Command("copy", tr("Copy the view as a picture"), files.copy_picture, copy_keys),
        Command("animation", tr("The run as an animation…"), partial(files.export, "gif")),
        Command("page", tr("A web page…"), files.export_page),
        Command(
            "handout",
            tr("The lesson as a PDF handout…"),
            files.export_handout,
            enabled=lambda: lecture.scenes,
        ),
        Command(
            "for_students",
            tr("A copy for students…"),
            files.export_for_students,
            enabled=lambda: lecture.scenes,
        ),
        None,
        Command("table", tr("A table as CSV…"), files.export_table),
        Command("script", tr("The experiment as a Python script…"), partial(files.export, "py")),
    ]


def _change_selected(model: Model, change: Callable[[Dataset, int], Dataset]) -> None:
    row = model.session.scene.view.selected
    if row is not None:
        model.intents.data(lambda data: change(data, row))


def _select_next(direction: int, scene: Scene) -> Scene:
    count, row = len(scene.experiment.data), scene.view.selected
    first = 0 if direction > 0 else count - 1
    return edits.with_view(
        scene, selected=(first if row is None else (row + direction) % count) if count else None
    )


def edit_commands(window: Window) -> list[MenuEntry]:
    model, session = window.model, window.model.session

    def selected() -> bool:
        return session.scene.view.selected is not None

    return [
        Command("undo", tr("Undo"), session.undo, ("Ctrl+Z",), session.can_undo),
        Command("redo", tr("Redo"), session.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), session.can_redo),
        None,
        *clipboard_commands(window.files),
        Command(
            "edit_points",
            tr("Edit points"),
            lambda: window.workspace.stage.boundary.toggle_editing(),
            ("E",),
        ),
        Command(
            "drawing",
            tr("Draw a line"),
            lambda: model.intents.view(drawing=not session.scene.view.drawing),
            ("Y",),
            checked=lambda: session.scene.view.drawing,
        ),
        Command(
            "next_point",
            tr("Select the next point"),
            partial(session.edit, partial(_select_next, 1)),
            ("N",),
        ),
        Command(
            "previous_point",
            tr("Select the previous point"),
            partial(session.edit, partial(_select_next, -1)),
            ("Shift+N",),
        ),
        Command(
            "flip",
            tr("Flip the label"),
            partial(_change_selected, model, Dataset.flipped),
            ("F",),
            selected,
        ),
        Command(
            "delete",
            tr("Delete the point"),
            partial(_change_selected, model, Dataset.removed),
            ("Del", "Backspace"),
            selected,
        ),
    ]


def _or_beat(model: Model, direction: int, otherwise: Callable[[int], object], arrow: bool) -> None:
    if model.lecture.scenes and (model.preferences.arrows_walk or not arrow):
        (model.lecture.forward if direction > 0 else model.lecture.back)()
    else:
        otherwise(direction)


def run_commands(window: Window) -> list[MenuEntry]:
    model, player, session = window.model, window.model.player, window.model.session

    def several() -> bool:
        return len(session.scene.experiments) > 1

    arrow = partial(_or_beat, model, arrow=True)
    costs: list[MenuEntry] = [
        Command(
            f"cost:{name}",
            cost_choices()[name],
            partial(model.intents.cost, name),
            (str(key),) if key < 10 else (),
        )
        for key, name in enumerate(COSTS, start=1)
    ]
    steps: list[MenuEntry] = [
        Command(
            "forward", tr("One epoch forward"), partial(arrow, 1, player.step_epoch), ("Right",)
        ),
        Command("back", tr("One epoch back"), partial(arrow, -1, player.step_epoch), ("Left",)),
        Command("down", tr("One update forward"), partial(arrow, 1, player.step_update), ("Down",)),
        Command("up", tr("One update back"), partial(arrow, -1, player.step_update), ("Up",)),
        Command(
            "next_change",
            tr("Next update that changes w"),
            partial(player.step_update, 1, True),
            ("Shift+Down",),
        ),
        Command(
            "last_change",
            tr("Previous update that changed w"),
            partial(player.step_update, -1, True),
            ("Shift+Up",),
        ),
    ]
    return [
        Command("play", tr("Play or pause"), player.toggle, ("Space",)),
        Folder(tr("Step"), steps),
        Command("first", tr("First epoch"), partial(player.go_to, 0), ("Home",)),
        Command("last", tr("Last epoch"), player.to_end, ("End",)),
        None,
        Command(
            "compare",
            tr("Compare costs"),
            lambda: session.edit(partial(edits.comparing, on=not session.scene.linked)),
            ("C",),
            checked=lambda: session.scene.linked,
        ),
        Command("keep", tr("Keep this run"), partial(session.edit, edits.keeping), ("K",)),
        Command(
            "next_run",
            tr("Choose the next run"),
            lambda: model.intents.choose(session.scene.chosen + 1),
            ("J",),
            several,
        ),
        Command(
            "remove_run",
            tr("Remove the chosen run"),
            partial(session.edit, edits.removing_chosen),
            ("Shift+K",),
            several,
        ),
        None,
        Command(
            "take_over",
            tr("Continue from here"),
            lambda: model.intents.continue_from(model.session.frame),
        ),
        Command(
            "settings",
            tr("Settings"),
            lambda: window.workspace.toggle_drawer(window.workspace.settings),
            ("S",),
        ),
        Folder(tr("Cost function"), costs),
    ]


def view_commands(window: Window) -> list[MenuEntry]:
    model = window.model
    presenting: list[MenuEntry] = [
        Command("present", tr("Present"), window.toggle_presenting, listed=False),
        Command(
            "start_presenting", tr("Present"), partial(window.present, True), ("F5", "Shift+F5")
        ),
        Command("escape", tr("Leave or close"), window.escape, ("Esc",), listed=False),
        Command(
            "blank",
            tr("Blank the screen"),
            window.presentation.blank_out,
            BLANK_KEYS,
            lambda: window.presentation.on,
        ),
        Command(
            "dropdowns",
            tr("Go to the dropdowns"),
            lambda: window.workspace.summon_bar(take_focus=True),
            ("D",),
        ),
        submenus.screens(window),
    ]
    looks: list[MenuEntry] = [
        Command("larger", tr("Larger"), partial(window.zoom, 1), ("Ctrl++", "Ctrl+=")),
        Command("smaller", tr("Smaller"), partial(window.zoom, -1), ("Ctrl+-",)),
        Command(
            "dark",
            tr("Dark theme"),
            partial(window.flip_preference, "dark"),
            ("Ctrl+D",),
            checked=lambda: model.preferences.dark,
        ),
    ]
    return [
        *stage_commands(window),
        None,
        Folder(tr("Presentation"), presenting),
        Folder(tr("Size and theme"), looks),
        submenus.languages(window),
    ]


def lesson_commands(window: Window) -> list[MenuEntry]:
    model, lecture, files = window.model, window.model.lecture, window.files

    def show_scenes() -> None:
        window.workspace.toggle_drawer(window.workspace.scenes)

    def add_scene() -> None:
        window.workspace.open_drawer(window.workspace.scenes)
        window.workspace.scenes.add_scene()

    def write_answer() -> None:
        lecture.take_answers()
        window.workspace.focus_answer()

    def is_open() -> bool:
        return bool(lecture.scenes)

    def can_write() -> bool:
        return not lecture.is_worksheet

    built_in = [
        Command(
            name.replace("lesson", "built_in"),
            str(title),
            partial(model.documents.open_built_in, name),
        )
        for name, title in BUILT_IN_LESSONS.items()
    ]

    def offer_lessons() -> None:
        names = [*(command.name for command in built_in), None, "scenes"]
        window.menus.drop_from(window.workspace.top_bar.buttons["lesson"], names)

    page = partial(_or_beat, model, otherwise=model.player.step_epoch, arrow=False)
    return [
        Command("lesson", tr("Lesson"), offer_lessons, listed=False),
        *built_in,
        Command(
            "close_lesson",
            tr("Close the lesson"),
            lambda: model.documents.start_afresh(model.session.scene),
            enabled=is_open,
        ),
        None,
        Command("next_beat", tr("Next beat, or one epoch"), partial(page, 1), ("PgDown",)),
        Command("previous_beat", tr("Previous beat, or one epoch"), partial(page, -1), ("PgUp",)),
        Command("restore", tr("Restore the scene"), lecture.restore, ("R",), is_open),
        Command(
            "arrows",
            tr("My clicker sends arrow keys"),
            partial(window.flip_preference, "arrows_walk"),
            checked=lambda: model.preferences.arrows_walk,
        ),
        None,
        Command(
            "write_answer",
            tr("Write my own answer"),
            write_answer,
            enabled=lambda: is_open() and not window.presentation.on,
        ),
        Command("scenes", tr("Scene list"), show_scenes, ("L",), can_write),
        Command(
            "add_scene", tr("Add this view as a scene"), add_scene, ("Ctrl+Shift+N",), can_write
        ),
        Command("read_class", tr("Read a class’s answers…"), files.ask_for_class),
        Command(
            "class_table",
            tr("Back to the class’s answers"),
            lambda: files.class_table.open() if files.class_table else None,
            enabled=lambda: files.class_table and files.class_table.has_rows,
            listed=False,
        ),
    ]


def help_commands(window: Window) -> list[MenuEntry]:
    model = window.model

    def keys() -> None:
        # Running and teaching come first; the rest are the keys that every program has.
        groups = (
            run_commands,
            lesson_commands,
            view_commands,
            edit_commands,
            file_commands,
            export_commands,
        )
        names = [entry.name for group in groups for entry in commands_in(group(window))]
        listed = [window.menus.by_name[name] for name in names if not name.startswith("cost:")]
        help_dialogs.show_keys(window, listed, min(9, len(COSTS)))

    def about() -> None:
        model.background.run(help_dialogs.credits_text, partial(help_dialogs.show_about, window))

    def change_menu(change: Callable[[], object], done: Message) -> None:
        model.background.run(change, lambda _: model.intents.notices.say(done))

    add = partial(
        change_menu, desktop_entry.add_to_menu, Message("LossLab is in the application menu.")
    )
    remove = partial(
        change_menu,
        desktop_entry.remove_from_menu,
        Message("LossLab has left the application menu."),
    )
    return [
        Command("tour", tr("A ten-minute tour"), lambda: window.workspace.show_tour()),
        Command("keys", tr("Keys"), keys, ("?", "F1")),
        None,
        Command("add_to_menu", tr("Add LossLab to the application menu"), add),
        Command("remove_from_menu", tr("Remove it from the application menu"), remove),
        None,
        Command("about", tr("About LossLab"), about, role=Role.AboutRole),
    ]


def menus_of(window: Window) -> dict[str, list[MenuEntry]]:
    return {
        tr("&File"): file_commands(window),
        tr("&Edit"): edit_commands(window),
        tr("&Run"): run_commands(window),
        tr("&View"): view_commands(window),
        tr("&Lesson"): lesson_commands(window),
        tr("E&xport"): export_commands(window),
        tr("&Help"): help_commands(window),
    }
