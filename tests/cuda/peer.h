/* What peer.c can be told to do with its shared event. */
#ifndef ANYS_TESTS_CUDA_PEER_H
#define ANYS_TESTS_CUDA_PEER_H

enum {
    PEER_RECORD_HELD = 'r',
    PEER_RECORD_OTHERS_HELD = 'n', /* new events, plain and shared */
    PEER_OPEN_HOLD = 'o',
    PEER_EXPECT_PENDING = 'p',
    PEER_WAIT_ON_STREAM = 'w', /* and expects that stream to be pending then */
    PEER_RELEASE = 'x',
    PEER_SYNCHRONIZE = 's' /* the device, which also destroys a released event */
};

#endif
