/* The processes of an MPI job, and the letters between them. Without a launcher there is one, number 0. */
#pragma once

#include "result/messages.h"

typedef enum {
    MAIL_VERDICT, /* either way: a status, and errors */
    MAIL_TEXT,    /* from rank 0, as are the next four */
    MAIL_BEGIN,   /* a Pass */
    MAIL_LEASE,
    MAIL_END, /* of the pass */
    MAIL_QUIT,
    MAIL_REPORT, /* to rank 0: parcels, and a wish for more */
} MailKind;

typedef struct {
    int from;
    MailKind kind;
    GVariant *content;
} Mail;

static inline void mail_clear(Mail *mail) { g_clear_pointer(&mail->content, g_variant_unref); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mail, mail_clear)

bool ranks_start(GError **error);
void ranks_finish(void);
int ranks_own(void);
int ranks_count(void);

/* Both consume a floating `content`. */
void ranks_send(int to, MailKind kind, GVariant *content);
void ranks_send_all(MailKind kind, GVariant *content);

/* With no content if none has come. Waiting sleeps, where MPI's own would spin. */
Mail ranks_receive(bool waits);

/* Collective. See gpssmc_ranks_agree. */
gpssmc_status ranks_agree(gpssmc_status status, Messages *messages);

/* Collective: whether this rank's text is that of rank 0. */
bool ranks_match(const char *text);
