import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

import compsent
from compsent.runtime import Runtime

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "vocab_size": 300, "bos_token_id": 0}


@pytest.fixture(scope="session")
def make_tiny(tmp_path_factory):
    """A folder with random weights, a context of 128, and a vocabulary that lacks most bytes."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(vocab_size=300, special_tokens=["<s>"], show_progress=False)
    texts = [*compsent.read_corpus("demo").texts, "␛0123456789;\n<>_"]
    tokenizer.train_from_iterator(texts, trainer)

    def make(kind, **settings):
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp(kind)
        settings = SIZES | {"num_attention_heads": 2, "max_position_embeddings": 128} | settings
        config = transformers.AutoConfig.for_model(kind, **settings)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny(make_tiny):
    return make_tiny("llama", intermediate_size=32, initializer_range=0.2)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tests run side by side."""
    with Runtime(threads=1).applied():
        torch.set_num_threads(1)
        yield
