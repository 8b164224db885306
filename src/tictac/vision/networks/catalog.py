"""Every architecture by name, for code that must open any model file."""

from tictac.vision.networks import cnn, effnet, resnet, thinker, transformer

ARCHITECTURES = {
    **cnn.ARCHITECTURES,
    **resnet.ARCHITECTURES,
    **effnet.ARCHITECTURES,
    **transformer.ARCHITECTURES,
    **thinker.ARCHITECTURES,
}
