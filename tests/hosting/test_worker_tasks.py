from importlib import import_module

from django.conf import settings

from config.celery import app
from hosting.local import processes

WORKERS = (processes.ranking_worker(), processes.job_worker(), processes.photo_worker())


def option(worker, name):
    arguments = worker.module_and_arguments
    return next(each for each in arguments if each.startswith(name)).removeprefix(name).split(",")


def test_every_scheduled_task_is_imported_by_the_worker_of_its_queue():
    included = {worker.name: option(worker, "--include=") for worker in WORKERS}
    for modules in included.values():
        for module in modules:
            import_module(module)
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        queue = app.amqp.router.route({}, entry["task"])["queue"].name
        assert app.tasks[entry["task"]].__module__ in included[queue]
