"""What every `Forked` starts with. None of it may read a setting."""
# ruff: noqa: F401

import gc

import celery.beat
import celery.worker.consumer
import django.contrib.postgres.fields
import django.core.management.commands.migrate
import httpx
import psycopg

import watchkeeper.cli
import watchkeeper.server
from rules.engine.log.codec import codec_for
from rules.registry import installed

for codec in map(codec_for, installed().values()):
    _ = codec.read_fact, codec._read_shown, codec.read_state, codec.snapshots
gc.freeze()
