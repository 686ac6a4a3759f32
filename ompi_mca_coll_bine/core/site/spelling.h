/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* UTF-8 text that looks like other text. The locale, which may differ between ranks, has no say. */

#ifndef BINE_CORE_SITE_SPELLING_H
#define BINE_CORE_SITE_SPELLING_H

/* Turns Unicode's spaces into plain ones, and removes characters that have no width. */
void bine_spelling_plain_spaces(char *text);

/*
 * Shortens a name to what two spellings of it would share. It loses repeated spaces, the kinds
 * of its dashes and quotes, the width of its letters, and which accented letters it has.
 */
void bine_spelling_outline(char *name);

#endif
